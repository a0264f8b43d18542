/* Polynomials modulo the characteristic one, term by term, for coefficients that are objects. */
#include "base/integers.h"
#include "run/term/term.h"

static int64_t order_of(const Schoolbook *book)
{
    return book->remainder.order;
}

static void close_term(const Schoolbook *book, Element sum)
{
    if (book->algebra->span)
        book->algebra->close(book->algebra, sum);
}

void dot_product(const Schoolbook *book, const Element *a, const Element *b, Element sum)
{
    int order = (int)order_of(book);
    book->clear(book->algebra, sum);
    matmul(book->algebra, (Matrix){1, order, (Element *)a}, (Matrix){order, 1, (Element *)b},
           (Matrix){1, 1, &sum});
}

void schoolbook_monomial(Remainder *remainder, int64_t degree)
{
    Schoolbook *book = (Schoolbook *)remainder;
    for (int64_t i = 0; i < order_of(book); i++)
        book->clear(book->algebra, book->terms[i]);
    book->algebra->step(book->algebra, book->one, book->one, book->terms[degree]);
}

/* From the top down, x^order becomes c_0 x^(order-1) + c_1 x^(order-2) + ... */
static void reduce_terms(const Schoolbook *book, int64_t degree)
{
    int64_t order = order_of(book);
    for (int64_t top = degree; top >= 0; top--) {
        close_term(book, book->terms[top]);
        for (int64_t i = 0; i < order && top >= order; i++)
            book->algebra->step(book->algebra, book->coefficients[i], book->terms[top],
                                book->terms[top - 1 - i]);
    }
}

void schoolbook_times_x(Remainder *remainder)
{
    Schoolbook *book = (Schoolbook *)remainder;
    Element unused = book->terms[order_of(book)];
    for (int64_t i = order_of(book); i > 0; i--)
        book->terms[i] = book->terms[i - 1];
    book->clear(book->algebra, book->terms[0] = unused);
    reduce_terms(book, order_of(book));
}

/* Each product of two different terms comes twice, so it is made once and doubled. */
static void square_term(const Schoolbook *book, int64_t degree, Element sum)
{
    Algebra *algebra = book->algebra;
    book->clear(algebra, sum);
    for (int64_t i = larger(0, degree - order_of(book) + 1); 2 * i < degree; i++)
        algebra->step(algebra, book->terms[i], book->terms[degree - i], sum);
    close_term(book, sum);
    algebra->step(algebra, book->one, sum, sum);
    if (degree % 2 == 0)
        algebra->step(algebra, book->terms[degree / 2], book->terms[degree / 2], sum);
}

void square_terms(Schoolbook *book)
{
    int64_t top = 2 * order_of(book) - 2;
    Element *square = book->spare;
#pragma omp parallel for schedule(dynamic) if (book->threaded)
    for (int64_t degree = 0; degree <= top; degree++)
        square_term(book, degree, square[degree]);
    book->spare = book->terms, book->terms = square;
    reduce_terms(book, top);
}

static void clear_long(Algebra *, Element x)
{
    set_long(x, 0);
}

Schoolbook book_of_longs(Longs *longs, Element *coefficients, int64_t order,
                         bool (*square)(Remainder *remainder))
{
    return (Schoolbook){{.set_monomial = schoolbook_monomial, schoolbook_times_x, square, order},
                        &longs->algebra,
                        clear_long,
                        longs->one,
                        coefficients,
                        new_longs(longs, 2 * order),
                        new_longs(longs, 2 * order)};
}

void square_long_terms(Schoolbook *book)
{
    constexpr double worth_threads = 3e5;
    double order = (double)order_of(book);
    double bits = longest_bits((const Longs *)book->algebra, book->terms, order_of(book));
    book->threaded = order * order * bits > worth_threads;
    square_terms(book);
}
