// Compiles fmt's out-of-line part once. Debian ships it only as a shared library, and the
// header-only mode would add seconds to every file.

#include <fmt/format-inl.h>

#if FMT_VERSION < 110000
template void fmt::detail::buffer<char>::append(const char*, const char*);
#endif
template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl(locale_ref);
template char fmt::detail::decimal_point_impl(locale_ref);
