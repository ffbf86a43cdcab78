"""What we know of the standard library and of popular packages, by name."""


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEVER_RETURN = _names("""
    sys.exit exit quit os._exit os.abort os.execl os.execle os.execlp os.execv os.execve os.execvp
    os.execvpe _thread.exit typing.assert_never typing_extensions.assert_never assert_never
    pytest.fail pytest.skip pytest.xfail pytest.exit flask.abort werkzeug.exceptions.abort
    bottle.abort self.fail self.skipTest six.reraise ctx.exit ctx.abort ctx.fail streamlit.stop
    frappe.throw
""")
NEVER_RETURNING_METHODS = _names("fail_json exit_json assert_never")
"""On any object. So are `error` and `exit` on anything that is called a parser."""

WORDS_FOR_EXITS = _names("raise reraise throw die abort fail fatal panic skip exit unreachable")

PURE_FUNCTIONS = _names("""
    isinstance issubclass hasattr callable type bool abs int float str min max getattr id any all
    platform.system platform.machine platform.python_implementation
""")
PURE_METHODS = _names("""
    startswith endswith lower upper casefold strip lstrip rstrip isdigit isalpha isalnum isspace
    isupper islower isidentifier
""")
METHODS_OF_VALUES = PURE_METHODS | _names("split rsplit partition rpartition get count items")
CUTS_FROM_VALUE = METHODS_OF_VALUES | PURE_FUNCTIONS | _names("input len splitext")
PREDICATES = _names("isinstance issubclass hasattr callable bool any all startswith endswith")
CONTAINERS = _names("list dict set tuple frozenset deque OrderedDict Counter bytearray")
CONSTRUCTORS = CONTAINERS | _names("str repr int float bool bytes len sorted open object range")
NEVER_RAISE = _names("""
    isinstance callable id type object time perf_counter monotonic process_time now utcnow exc_info
    getpid cast raises gettrace getprofile currentframe getenv get_ident current_thread
    getrecursionlimit gettempdir
""")
DEFAULT_AT = {"getattr": 3, "pop": 2}
"""With that many arguments, these answer with the last one where they would have raised."""
ONLY_RAISE = {
    "int": ("ValueError", "TypeError", "OverflowError"),
    "float": ("ValueError", "TypeError", "OverflowError"),
    "getattr": ("AttributeError", "TypeError"),
    "pop": ("LookupError",),
    "popleft": ("LookupError",),
    "popitem": ("LookupError",),
}
SELDOM_RAISE = PURE_METHODS | _names("""
    str repr len bool hasattr print copy split rsplit splitlines join format replace append items
    keys values getLogger debug info warning
""")
OFTEN_RAISE = _names("""
    decode encode index pop popleft remove read readline read_text read_bytes open connect recv
    load loads parse json result get fetch lookup execute send request post query
""")
SIGNALS = _names("StopIteration StopAsyncIteration AssertionError KeyboardInterrupt SystemExit")
"""Exceptions that an ordinary call does not raise."""
RAISE_SIGNALS = _names("next anext send input sleep wait")
ARGUMENT_PARSERS = _names("ArgumentParser OptionParser")
ADDS_ITEM = _names("append appendleft add insert setdefault")
CHANGES_ITEMS = ADDS_ITEM | _names("extend update pop popleft popitem remove discard clear")
KEEPS_LENGTH = _names("list tuple sorted reversed iter set frozenset tqdm enumerate")
VIEWS = _names("items keys values copy")

SUPPRESSES = _names("suppress ignored ignoring ignore_errors subTest")
EXPECTS_EXCEPTION = _names("""
    raises assertRaises assertRaisesRegex assertRaisesRegexp assertRaisesMessage assert_raises
    assert_raises_regex
""")

# What becomes of a closure, a generator or a coroutine that is passed to one of these.
CONSUMES = _names("""
    list tuple set frozenset dict sorted sum any all min max next join extend update writelines
    Counter OrderedDict deque bytes bytearray array fromiter fsum prod mean median stdev reduce
    nlargest nsmallest union intersection difference issubset issuperset isdisjoint fromkeys
    intersection_update difference_update run run_until_complete executemany writerows concat
    DataFrame Series len print
""")
DRAWS_ONE_AT_A_TIME = _names("from_iterable next")
CALLS_AT_ONCE = _names("""
    reduce sub subn sort apply applymap agg aggregate transform pipe assign apply_along_axis timeit
    assertRaises assertRaisesRegex assertRaisesMessage assertWarns raises warns assert_raises
    quad dblquad fsolve minimize minimize_scalar curve_fit brentq root solve_ivp odeint
    callable isinstance repr str type id hasattr
""")
WRAPS_CALLABLE = _names("""
    partial partialmethod staticmethod classmethod property cache lru_cache cached_property wraps
    update_wrapper contextmanager asynccontextmanager cmp_to_key cast MethodType
""")
WRAPS = WRAPS_CALLABLE | _names("""
    map filter filterfalse starmap takewhile dropwhile accumulate groupby zip zip_longest enumerate
    iter reversed chain from_iterable islice tee defaultdict gather wait_for wait shield
    as_completed to_thread SimpleNamespace
""")
LEAVES_AS_IS = _names("dataclass overload final override abstractmethod total_ordering jit njit")
DEFERS = _names("""
    Thread Timer Process start_new_thread submit apply_async map_async run_in_executor create_task
    ensure_future start_soon spawn call_later call_soon call_at call_soon_threadsafe after
    after_idle add_done_callback addCallback addErrback addBoth addCleanup addfinalizer callback
    on_commit connect bind register subscribe signal finalize singleShot schedule add_job
    add_listener add_handler add_callback add_route add_url_rule add_api_route on_click observe
    put put_nowait push heappush setattr delayed
""")
DEFERRING_KEYWORDS = _names("command on_click onclick on_press on_release on_change")
REGISTERS = _names("register route command connect callback on listens_for get post put delete")
"""Decorators that keep the function."""
WAITS = _names("join result get wait")

PYTHON_2_BUILTINS = _names("""
    unicode basestring long unichr xrange raw_input reload file buffer cmp execfile
""")
NAMESPACE_HANDLES = _names("""
    globals locals vars exec __name__ builtins __builtins__ gettext enum global_enum
""")
"""Names through which a module can add to its own variables."""
READS_NAMESPACE = _names("""
    eval __import__ format format_map list dict sorted set len print timeit Timer get_type_hints
    getattr hasattr vars dir getmembers getsource testmod DocTestSuite loadTestsFromModule runctx
""")
