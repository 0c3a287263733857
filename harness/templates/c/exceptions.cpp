// Linked into every C++ program. This WebAssembly cannot unwind, so a `throw` ends the program.

#include <cstdlib>
#include <cstring>
#include <typeinfo>

extern "C" {
[[noreturn]] void __botmark_crash(const char *what, const char *detail);

void *__cxa_allocate_exception(std::size_t size) noexcept {
    return std::malloc(size);
}

void __cxa_free_exception(void *) noexcept {}

[[noreturn]] void __cxa_throw(void *, std::type_info *type, void *(*)(void *)) {
    // Mangled, `std::out_of_range` is `St12out_of_range`.
    const char *name = type->name();
    const char *words = std::strpbrk(name, "0123456789");
    __botmark_crash("threw an exception, which cannot be caught here: ",
                    words ? words + std::strspn(words, "0123456789") : "a plain value");
}

[[noreturn]] void __cxa_rethrow() {
    __botmark_crash("used `throw;` with nothing to throw", "");
}
}
