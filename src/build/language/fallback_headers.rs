//! Headers that most contest code includes and that some compilers lack. A compiler looks at them after its own.

const STANDARD_HEADERS: &str = "cassert cctype cerrno cfenv cfloat cinttypes climits clocale cmath csetjmp csignal \
    cstdarg cstddef cstdint cstdio cstdlib cstring ctime cwchar cwctype algorithm any array atomic bit bitset charconv \
    chrono compare complex concepts condition_variable deque exception filesystem format forward_list fstream \
    functional future initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory mutex \
    new numbers numeric optional ostream queue random ranges ratio regex scoped_allocator set shared_mutex span sstream \
    stack stdexcept streambuf string string_view system_error thread tuple type_traits typeindex typeinfo \
    unordered_map unordered_set utility valarray variant vector";

/// Each file's path below `{include}`, and its text. Apple's `g++` has no `bits/stdc++.h`.
pub fn files() -> [(&'static str, String); 1] {
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    [("fallback/bits/stdc++.h", STANDARD_HEADERS.split_whitespace().map(include).collect())]
}
