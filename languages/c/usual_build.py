"""The build that calls are resolved for: GCC on Linux for x86-64, with the features that such a machine has."""

import re

from tokendiet.languages.c.expansion import Macro

NEWEST = "0x7fffffff"

_SYSTEM = {"__linux__", "__linux", "linux", "__gnu_linux__", "__unix__", "__unix", "unix", "__ELF__"}
_COMPILER = {"__GNUC__": "12", "__GNUC_MINOR__": "2", "__GNUC_PATCHLEVEL__": "0", "__STDC__": "1"}
_OTHER_READERS = {"__ASSEMBLY__", "__ASSEMBLER__", "__CHECKER__", "__OBJC__", "DOXYGEN", "__DOXYGEN__", "SWIG"}
# These follow from the processor, the C library or the compiler's flags, so they are guesses.
_MACHINE = {
    "__x86_64__": "1",
    "__x86_64": "1",
    "__amd64__": "1",
    "__LP64__": "1",
    "_LP64": "1",
    "__SSE__": "1",
    "__SSE2__": "1",
    "__SIZEOF_INT128__": "16",
    "__SIZEOF_POINTER__": "8",
    "__SIZEOF_LONG__": "8",
    "__GLIBC__": "2",
    "__GLIBC_MINOR__": "36",
    "__STDC_VERSION__": "201710",
    "__STDC_HOSTED__": "1",
    "__KERNEL__": "1",
    "CHAR_BIT": "8",
    "INT_MAX": "0x7fffffff",
    "UINT_MAX": "0xffffffff",
    "LONG_MAX": "0x7fffffffffffffff",
    "ULONG_MAX": "0xffffffffffffffff",
    "SIZE_MAX": "0xffffffffffffffff",
    "UINTPTR_MAX": "0xffffffffffffffff",
}

_other_system = re.compile(
    r"_*(?:WIN(?:32|64|DOWS|NT)|WIN32_WCE|MSC_VER|MINGW(?:32|64)|CYGWIN|MSYS|MSDOS|DJGPP|OS2|BORLANDC|WATCOMC|APPLE|MACH"
    r"|(?:Free|Open|Net)BSD|DragonFly|sun|SVR4|AIX|MVS|PASE|QNX|QNXNTO|HAIKU|hpux|VMS|ANDROID|EMSCRIPTEN|wasi|Fuchsia)_*"
)
_feature = re.compile(r"(?:^|_)(?:HAVE|HAS)_|^CONFIG_|^__has_|^_POSIX_|_IMPLEMENTATION$")
_absent_feature = re.compile(
    r"(?<![A-Z])(?:WIN(?:32|64|DOWS|SOCK2?)?|WS2TCPIP|MSVC|DARWIN|MACH|BSD|KQUEUE|SOLARIS|NEON|ARM|ARM64|ALTIVEC|MIPS"
    r"|DEBUG|NO|STRLCPY|STRLCAT|BIG_ENDIAN)(?![A-Z])"
)
_version = re.compile(r"VERSION(?:_(?:NUM|NUMBER|CODE|MAJOR))?$")
_byte_order = re.compile(r"_*(?:(BYTE_ORDER|(?:ORDER_)?LITTLE_ENDIAN)|ORDER_BIG_ENDIAN)_*|(?:__)?BIG_ENDIAN")


def predefined(name: str, *, is_cpp: bool, elsewhere: bool = False) -> Macro | None:
    """What the system and the compiler say of a name. For code that is `elsewhere` than on Linux, that is a guess."""
    if name == "__cplusplus":
        return Macro("201703", is_sure=False) if is_cpp else Macro(None)
    if name in _OTHER_READERS:
        return Macro(None)
    if name in _SYSTEM:
        return Macro(None, is_sure=False) if elsewhere else Macro("1")
    if name in _COMPILER:
        return Macro(_COMPILER[name], is_sure=not elsewhere)
    if _other_system.fullmatch(name):
        return Macro(None, is_sure=not elsewhere)
    return None


def is_setting(name: str) -> bool:
    """Kconfig's are in no header of the repository, so none need be read for them."""
    return name.startswith("CONFIG_")


def guessed(name: str) -> Macro:
    """For a name that the repository does not define: features are there, libraries are new, and options are off."""
    body = _MACHINE.get(name)
    if order := _byte_order.fullmatch(name):
        body = "1234" if order[1] else "4321"
    elif _feature.search(name) and not _absent_feature.search(name):
        body = "1"
    elif body is None and _version.search(name) and not name.startswith("_"):
        body = NEWEST
    return Macro(body, is_sure=False)
