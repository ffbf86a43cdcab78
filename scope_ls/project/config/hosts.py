"""Programs that run a file in a namespace which already holds names."""

import os

_SCONS = """
ARGLIST ARGUMENTS Action AddMethod AddOption AddPostAction AddPreAction Alias AllowSubstExceptions
AlwaysBuild BUILD_TARGETS BoolVariable Builder CFile COMMAND_LINE_TARGETS CScan CScanner CXXFile
CacheDir Chmod Clean Command Configure Copy DEFAULT_TARGETS DScanner DVI DebugOptions Decider
Default DefaultEnvironment Delete Depends Dir DirScanner EnsurePythonVersion EnsureSConsVersion
Entry EnumVariable Environment Execute Exit Export File FindFile FindInstalledFiles FindPathDirs
FindSourceFiles Flatten GetBuildFailures GetBuildPath GetLaunchDir GetOption GetSConsVersion Glob
Help Ignore Import Install InstallAs InstallVersionedLib Jar Java JavaH Library ListVariable Literal
LoadableModule Local M4 MSVSProject Mkdir Move NoCache NoClean Object PCH PDF Package
PackageVariable ParseDepends PathVariable Platform PostScript Precious PrintHelp Program
ProgramScanner Progress Pseudo PyPackageDir RES RMIC Repository Requires Return SConscript
SConscriptChdir SConsignFile Scanner SetOption SharedLibrary SharedObject SideEffect
SourceFileScanner Split StaticLibrary StaticObject Substfile Tag Tar Textfile Tool Touch TypeLibrary
ValidateOptions Value Variables VariantDir Virtualenv WhereIs Zip
"""
_GRAMPS = """
_ BETA CATEGORY_BOOK CATEGORY_CODE CATEGORY_DRAW CATEGORY_GRAPHVIZ CATEGORY_QR_CITATION
CATEGORY_QR_DATE CATEGORY_QR_EVENT CATEGORY_QR_FAMILY CATEGORY_QR_MEDIA CATEGORY_QR_MISC
CATEGORY_QR_NOTE CATEGORY_QR_PERSON CATEGORY_QR_PLACE CATEGORY_QR_REPOSITORY CATEGORY_QR_SOURCE
CATEGORY_QR_SOURCE_OR_CITATION CATEGORY_TEXT CATEGORY_TREE CATEGORY_WEB CITE DATABASE DEVELOPER
DOCGEN END EVERYONE EXPERIMENTAL EXPERT EXPORT GENERAL GRAMPLET GRAMPSVERSION IMAGE_DIR IMPORT
MAPSERVICE QUICKREPORT RELCALC REPORT REPORT_MODE_BKI REPORT_MODE_CLI REPORT_MODE_GUI RULE SIDEBAR
STABLE START THUMBNAILER TOOL TOOL_ANAL TOOL_DBFIX TOOL_DBPROC TOOL_DEBUG TOOL_MODE_CLI
TOOL_MODE_GUI TOOL_REVCTL TOOL_UTILS UNSTABLE VIEW newplugin register uistate
"""
_PYINSTALLER = """
Analysis BUNDLE COLLECT DISTPATH EXE HOMEPATH MERGE PYZ SPEC SPECPATH Splash TOC Tree WARNFILE os
specnm workpath
"""
_TRAITLETS = "c get_config load_subconfig"


def injected_names(path: str) -> list[str]:
    """Going by the file's name, as the hosts themselves do."""
    name = os.path.basename(path)
    if name == "conf.py":
        return ["tags"]  # Sphinx
    if name.lower().startswith(("sconstruct", "sconscript", "scsub")) or name.endswith(".scons"):
        return _SCONS.split()
    if name.endswith(".gpr.py"):
        return _GRAMPS.split()
    if name.endswith(".spec"):
        return _PYINSTALLER.split()
    if name.startswith(("jupyter", "ipython")) and name.endswith("_config.py"):
        return _TRAITLETS.split()
    if name.startswith("lit.") and name.endswith((".cfg", ".cfg.py")):
        return ["config", "lit_config"]
    return []
