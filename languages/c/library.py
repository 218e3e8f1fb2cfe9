"""What the system's C library has."""

import posixpath
import re

SYSTEM_HEADERS = ("<stdio.h>", "<stdlib.h>", "<string.h>", "<unistd.h>", "<errno.h>", "<sys/types.h>")

# Functions of the C library that repositories redeclare, wrap in a macro, or supply for another platform
_library_function = re.compile(
    r"(?:epoll|sem|pthread|posix|inotify|clock|inet)_\w+|(?:str|mem|wcs)[a-z]{3,8}|v?(?:sn|as)printf|(?:scan|open|read|close)dir"
    r"|get(?:line|opt|opt_long|timeofday|ifaddrs|addrinfo|pagesize)|freeifaddrs|mk[ds]temp|(?:un)?setenv|(?:nano|u)?sleep"
    r"|m(?:un)?map|p(?:read|write)v?|poll|fsync|ftruncate|realpath|readlink|dl(?:open|sym|close|error)|(?:local|gm)time_r"
    r"|[mc]alloc|realloc|free|f?(?:open|close|read|write)|v?[fs]?printf|[fl]?stat|unlink|abort|exit|time|signal"
)
# Of the names above, these are a repository's own as often as not. Older versions of glibc lack `strlcpy`.
_may_be_own = re.compile(
    r"str(?!n?(?:dup|len|casecmp)$|sep$|error$|to(?:d|u?ll?)$|[fp]time$|casestr$)\w+|mem(?!move$|mem$|r?chr$)\w+|wcs\w+"
    r"|[mc]alloc|realloc|free|f?(?:open|close|read|write)|time|signal|exit|abort|sem_\w+|clock_(?!get)\w+"
)
_fallback_folder = re.compile(r"(?:^|/)(?:[\w-]*compat|missing|replace|gnulib|port|fallbacks?)/")


def is_library_function(name: str) -> bool:
    return bool(_library_function.fullmatch(name))


def is_fallback(name: str, path: str) -> bool:
    """`getopt_long` in `getopt.c` or `compat/options.c`, which a build compiles only if the library lacks it."""
    if not is_library_function(name) or _may_be_own.fullmatch(name):
        return False
    is_named_after = name.partition("_")[0] in re.split(r"[\W_]", posixpath.basename(path))
    return is_named_after or bool(_fallback_folder.search(path))
