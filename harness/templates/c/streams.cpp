// libc++'s streams cost several times what g++'s do, which would fail programs that a judge accepts.
// These make `cin`, `cout` and whole numbers cheaper. The linker sends calls here by `--wrap`.

#include <charconv>
#include <cstdio>
#include <iostream>
#include <limits>
#include <unistd.h>

namespace {
constexpr int SIZE = 1 << 16;

// These two keep their place among `scanf` and `printf`.
class SharedInput : public std::streambuf {
    int_type last = traits_type::eof();

    int_type underflow() override { return std::ungetc(getchar_unlocked(), stdin); }
    int_type uflow() override { return last = getchar_unlocked(); }

    int_type pbackfail(int_type letter) override {
        return std::ungetc(letter == traits_type::eof() ? last : letter, stdin);
    }
};

class SharedOutput : public std::streambuf {
    int_type overflow(int_type next) override {
        return next == traits_type::eof() ? 0 : putchar_unlocked(next);
    }

    std::streamsize xsputn(const char *text, std::streamsize count) override {
        return std::fwrite(text, 1, count, stdout);
    }

    int sync() override { return std::fflush(stdout); }
};

// These two are for `sync_with_stdio(false)`, which in libc++ does nothing.
class Input : public std::streambuf {
    // The first byte keeps the last of the previous read, for `unget`.
    char bytes[1 + SIZE];

    int_type underflow() override {
        bytes[0] = gptr() ? gptr()[-1] : 0;
        const ssize_t count = read(fileno(stdin), bytes + 1, SIZE);
        if (count <= 0) {
            return traits_type::eof();
        }
        setg(bytes, bytes + 1, bytes + 1 + count);
        return traits_type::to_int_type(bytes[1]);
    }
};

class Output : public std::streambuf {
    char bytes[SIZE];

    int_type overflow(int_type next) override {
        sync();
        setp(bytes, bytes + SIZE);
        return next == traits_type::eof() ? 0 : sputc(traits_type::to_char_type(next));
    }

    int sync() override {
        if (pptr() == pbase()) {
            return 0;
        }
        std::fwrite(pbase(), 1, pptr() - pbase(), stdout);
        setp(bytes, bytes + SIZE);
        return std::fflush(stdout);
    }
};

// After libc++ has made the streams, and before the program's own globals. No buffer is ever freed,
// since `cout` is flushed after every destructor has run.
__attribute__((constructor(200))) void share_stdio() {
    std::cin.rdbuf(new SharedInput);
    std::cout.rdbuf(new SharedOutput);
}

bool is_plain(std::ios &stream, std::ios::fmtflags mask, std::ios::fmtflags wanted) {
    return stream.good() && (stream.flags() & mask) == wanted &&
           stream.getloc() == std::locale::classic();
}

// False, with nothing read but white space, where the library must do it.
template <class Number> bool read_number(std::istream &stream, Number &number) {
    using std::ios;
    using Limits = std::numeric_limits<Number>;
    if (!is_plain(stream, ios::basefield | ios::skipws, ios::dec | ios::skipws)) {
        return false;
    }
    if (stream.tie()) {
        stream.tie()->flush();
    }
    std::streambuf &buffer = *stream.rdbuf();
    int next = buffer.sgetc();
    while (next == ' ' || (next >= '\t' && next <= '\r')) {
        next = buffer.snextc();
    }
    const bool is_negative = Limits::is_signed && next == '-';
    if (is_negative) {
        next = buffer.snextc();
    } else if (next < '0' || next > '9') {
        return false;
    }
    const unsigned long long most = static_cast<unsigned long long>(Limits::max()) + is_negative;
    unsigned long long size = 0;
    bool has_digits = false, is_too_large = false;
    for (; next >= '0' && next <= '9'; next = buffer.snextc()) {
        const unsigned digit = next - '0';
        is_too_large |= size >= most / 10 && (size > most / 10 || digit > most % 10);
        size = is_too_large ? most : size * 10 + digit;
        has_digits = true;
    }
    number = static_cast<Number>(is_negative ? 0 - size : size);
    stream.setstate((next == EOF ? ios::eofbit : ios::goodbit) |
                    (has_digits && !is_too_large ? ios::goodbit : ios::failbit));
    return true;
}

template <class Number> bool write_number(std::ostream &stream, Number number) {
    using std::ios;
    if (stream.width() || stream.tie() ||
        !is_plain(stream, ios::basefield | ios::showpos | ios::unitbuf, ios::dec)) {
        return false;
    }
    char text[24];
    const std::streamsize length = std::to_chars(text, text + sizeof text, number).ptr - text;
    if (stream.rdbuf()->sputn(text, length) != length) {
        stream.setstate(ios::badbit);
    }
    return true;
}
} // namespace

// `operator>>` and `operator<<` for one type, which has this letter in a mangled name.
#define READER(prefix, letter) prefix##_ZNSt3__213basic_istreamIcNS_11char_traitsIcEEErsER##letter
#define WRITER(prefix, letter) prefix##_ZNSt3__213basic_ostreamIcNS_11char_traitsIcEEElsE##letter
#define WRAP(Number, letter)                                                                       \
    extern "C" std::istream &READER(__real_, letter)(std::istream &, Number &);                    \
    extern "C" std::istream &READER(__wrap_, letter)(std::istream & stream, Number & number) {     \
        return read_number(stream, number) ? stream : READER(__real_, letter)(stream, number);     \
    }                                                                                              \
    extern "C" std::ostream &WRITER(__real_, letter)(std::ostream &, Number);                      \
    extern "C" std::ostream &WRITER(__wrap_, letter)(std::ostream & stream, Number number) {       \
        return write_number(stream, number) ? stream : WRITER(__real_, letter)(stream, number);    \
    }

WRAP(int, i)
WRAP(unsigned, j)
WRAP(long, l)
WRAP(unsigned long, m)
WRAP(long long, x)
WRAP(unsigned long long, y)

extern "C" bool __wrap__ZNSt3__28ios_base15sync_with_stdioEb(bool wanted) {
    static bool is_synchronised = true;
    const bool was = is_synchronised;
    if (was && !wanted) {
        is_synchronised = false;
        std::cin.rdbuf(new Input);
        std::cout.rdbuf(new Output);
    }
    return was;
}
