"""Small programs by name, with the expected findings beside the code."""

from pathlib import Path

from tests.support.markers import programs_in

PROGRAMS = programs_in(Path(__file__).parent)
