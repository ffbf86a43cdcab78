"""Summaries of code that we do not read, by qualified name.

`os.{a b}` stands for `os.a` and `os.b`. A name that starts with a dot is a method of any receiver.
That is evidence, not a fact: the standard library's and the common packages' methods of that name
all agree.
"""

import re
from typing import Any

from scope_ls.semantics.summaries.summary import (
    HARDLY_ANYTHING,
    Change,
    Raised,
    Result,
    Summary,
    Swallows,
    Use,
)

SUMMARIES: dict[str, Summary] = {}
DEFAULT_AT = {"builtins.getattr": 3, "builtins.next": 2, ".pop": 2}
"""With that many arguments, these answer with the last one where they would have raised."""


def expand(names: str) -> list[str]:
    groups = re.findall(r"([\w.]+)(?:\{([^}]*)\})?", names)
    return [prefix + name for prefix, members in groups for name in members.split() or [""]]


def _declare(names: str, **fields: Any) -> None:
    for name in expand(names):
        SUMMARIES[name] = SUMMARIES.get(name, Summary())._replace(**fields)


_declare(
    """sys.exit builtins.{exit quit} _thread.exit argparse.ArgumentParser.{error exit}
    optparse.OptionParser.{error exit}""",
    never_returns=True,
    raises=Raised(("SystemExit",), is_exact=True),
)
_declare(
    """os.{_exit abort execl execle execlp execlpe execv execve execvp execvpe} typing.assert_never
    typing_extensions.assert_never unittest.TestCase.{fail skipTest} pytest.{fail skip xfail exit}
    flask.abort werkzeug.exceptions.abort bottle.abort six.{reraise raise_from} streamlit.stop
    click.Context.{exit abort fail} frappe.throw
    ansible.module_utils.basic.AnsibleModule.{fail_json exit_json}""",
    never_returns=True,
)

_TEXT_METHODS = """.{startswith endswith lower upper casefold strip lstrip rstrip isdigit isalpha
    isalnum isspace isupper islower isidentifier}"""
_declare(
    _TEXT_METHODS
    + """ builtins.{isinstance issubclass hasattr callable type bool abs int float str min max len
    getattr id any all} platform.{system machine python_implementation}""",
    is_pure=True,
)

_declare(
    "builtins.{isinstance issubclass hasattr callable bool any all} .{startswith endswith}",
    result=Result.BOOL,
)
_declare("builtins.{str repr int float bytes len open object range}", result=Result.OBJECT)
_declare("sys.exc_info traceback.format_exc .{partition rpartition}", result=Result.FILLED)
_declare(
    "builtins.{list dict set tuple frozenset bytearray} collections.{deque OrderedDict Counter}",
    result=Result.COLLECTION,
)
_declare(
    "builtins.{sorted reversed iter enumerate} tqdm.{tqdm auto.tqdm}", result=Result.SAME_LENGTH
)
_declare(".{items keys values copy}", result=Result.VIEW)

_declare(
    """builtins.{isinstance callable id type object} time.{time perf_counter monotonic process_time}
    datetime.datetime.{now utcnow} sys.{exc_info gettrace getprofile getrecursionlimit}
    os.{getpid getenv environ.get} typing.cast inspect.currentframe tempfile.gettempdir
    threading.{get_ident current_thread}""",
    raises=HARDLY_ANYTHING,
)
_declare(
    _TEXT_METHODS
    + """ builtins.{str repr len bool hasattr print} logging.{getLogger debug info warning}
    os.path.{join dirname basename abspath split splitext}
    .{copy split rsplit splitlines join format replace append items keys values debug info
    warning}""",
    raises=Raised(("TypeError", "AttributeError"), is_rare=True),
)
_declare("builtins.{int float}", raises=Raised(("ValueError", "TypeError", "OverflowError")))
_declare("builtins.getattr", raises=Raised(("AttributeError", "TypeError")))
_declare(".{pop popleft popitem}", raises=Raised(("LookupError",)))

_declare(".{append appendleft add insert setdefault}", change=Change.ADDS_ONE)
_declare(".{extend update}", change=Change.ADDS_MANY)
_declare(".{pop popleft popitem remove discard clear}", change=Change.REMOVES)

_declare("builtins.open", swallows=Swallows.NOTHING)
_declare("contextlib.suppress", swallows=Swallows.ARGUMENTS)
_declare(".subTest", swallows=Swallows.ANY)
_declare(
    """pytest.raises numpy.testing.{assert_raises assert_raises_regex} nose.tools.assert_raises
    sympy.testing.pytest.raises
    .{assertRaises assertRaisesRegex assertRaisesRegexp assertRaisesMessage}""",
    swallows=Swallows.EXPECTED,
    raises=HARDLY_ANYTHING,
    use=Use.CALLS,
)

_declare(
    """builtins.{list tuple set frozenset dict sorted sum any all min max bytes bytearray len print}
    collections.{Counter OrderedDict deque} array.array math.{fsum prod} functools.reduce
    statistics.{mean median stdev} heapq.{nlargest nsmallest} asyncio.run numpy.{array fromiter}
    pandas.{concat DataFrame Series} .{join extend update writelines union intersection difference
    issubset issuperset isdisjoint fromkeys intersection_update difference_update
    run_until_complete executemany writerows}""",
    use=Use.CONSUMES,
)
_declare("builtins.next itertools.chain.from_iterable", use=Use.DRAWS)
_declare(
    """builtins.{callable isinstance repr str type id hasattr} re.{sub subn}
    timeit.{timeit repeat Timer} pytest.warns numpy.apply_along_axis
    scipy.integrate.{quad dblquad solve_ivp odeint}
    scipy.optimize.{fsolve minimize minimize_scalar curve_fit brentq root}
    multiprocessing.Pool.{map starmap} multiprocessing.pool.ThreadPool.{map starmap}
    .{sub subn sort apply applymap agg aggregate transform pipe assign assertWarns}""",
    use=Use.CALLS,
)
_declare(
    """builtins.{staticmethod classmethod property} functools.{partial partialmethod cache lru_cache
    cached_property wraps update_wrapper cmp_to_key total_ordering} types.MethodType
    contextlib.{contextmanager asynccontextmanager} typing.{cast overload final override}
    dataclasses.dataclass abc.abstractmethod numba.{jit njit} jax.jit""",
    use=Use.WRAPS,
)
_declare(
    """builtins.{map filter zip enumerate iter reversed} itertools.{filterfalse starmap takewhile
    dropwhile accumulate groupby zip_longest chain islice tee} collections.defaultdict
    asyncio.{gather wait_for wait shield as_completed to_thread} types.SimpleNamespace
    concurrent.futures.{wait as_completed}""",
    use=Use.ITERATES,
)
_declare(
    """builtins.setattr threading.{Thread Timer} multiprocessing.Process _thread.start_new_thread
    asyncio.{create_task ensure_future} atexit.register signal.signal weakref.finalize
    heapq.heappush .{submit apply_async map_async run_in_executor create_task start_soon call_later
    call_soon call_at call_soon_threadsafe after after_idle add_done_callback addCallback addErrback
    addBoth addCleanup addfinalizer put put_nowait}""",
    use=Use.KEEPS,
)
_declare("asyncio.wait concurrent.futures.wait .{join result get wait}", waits=True)
