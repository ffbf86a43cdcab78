"""Programs for the rules on a wrong binding and on other processes, one file for each rule.

One whose title starts with "ok" is correct. Any other fails when it runs. `# python: 3.x` names its
version, and `# fix: title` its best fix, after which it must run well.
"""

from pathlib import Path

from tests.support.markers import programs_in

PROGRAMS = programs_in(Path(__file__).parent)
