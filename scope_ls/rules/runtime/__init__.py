"""Rules for what fails or misbehaves when it runs."""
