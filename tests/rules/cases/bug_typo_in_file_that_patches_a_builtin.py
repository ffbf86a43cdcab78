# python: 3.12
import builtins
from unittest import mock
def test_prompt():
    with mock.patch.object(builtins, "input"):
        pass
def other():
    total = 1
    return totl  # want: error undefined-name
other()
