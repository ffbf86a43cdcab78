"""Star imports from the standard library, for a target that is not the running version."""

CHANGING_NAMES = {
    "abc": "",
    "argparse": "",
    "base64": "z85decode z85encode",
    "calendar": "APRIL AUGUST DECEMBER Day FEBRUARY JANUARY JULY JUNE MARCH MAY Month NOVEMBER "
    "OCTOBER SEPTEMBER standalone_month_abbr standalone_month_name",
    "collections": "",
    "collections.abc": "Buffer ByteString",
    "contextlib": "",
    "copy": "replace",
    "csv": "QUOTE_NOTNULL QUOTE_STRINGS __doc__ __version__",
    "dataclasses": "",
    "datetime": "",
    "enum": "EnumDict bin show_flag_values",
    "fractions": "",
    "functools": "Placeholder",
    "glob": "translate",
    "heapq": "heapify_max heappop_max heappush_max heappushpop_max heapreplace_max",
    "io": "Reader Writer",
    "json": "",
    "logging": "getHandlerByName getHandlerNames",
    "numbers": "",
    "operator": "is_none is_not_none",
    "pathlib": "UnsupportedOperation",
    "pprint": "",
    "queue": "ShutDown",
    "random": "binomialvariate",
    "re": "PatternError prefixmatch template",
    "shutil": "ExecError",
    "statistics": "kde kde_random",
    "string": "",
    "struct": "",
    "subprocess": "",
    "textwrap": "",
    "threading": "concurrent_tee serialize_iterator setprofile_all_threads settrace_all_threads "
    "synchronized_iterator",
    "typing": "ByteString NoDefault NoExtraItems ReadOnly TypeAliasType TypeForm TypeIs "
    "disjoint_base evaluate_forward_ref get_protocol_members is_protocol "
    "no_type_check_decorator override",
    "unittest": "findTestCases getTestCaseNames makeSuite",
    "unittest.mock": "ThreadingMock",
    "urllib.parse": "",
    "urllib.request": "FancyURLopener URLopener",
}
"""For these modules, what some version exports and one that can run us does not.

With the running library's names, that is all that any target has. Other modules stay unresolved.
"""
