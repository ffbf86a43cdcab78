"""Which paths can really be taken."""
