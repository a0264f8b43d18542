/* The one closure. */
#include "algebra/star.h"

static bool matters(Kleene *kleene, Element a)
{
    return !kleene->is_zero || !kleene->is_zero(kleene, a);
}

/* [p r; c x] becomes [p*, p* r; c p*, x + c p* r]. */
void eliminate(Kleene *kleene, Matrix x, int node)
{
    Element *row = entry(x, node, 0), loops = row[node] = kleene->star(kleene, row[node]);
    for (int j = 0; j < x.columns; j++)
        if (j != node && matters(kleene, row[j]))
            row[j] = kleene->multiply(kleene, loops, row[j]);
    for (int i = 0; i < x.rows; i++) {
        Element *other = entry(x, i, 0);
        if (i == node || !matters(kleene, other[node]))
            continue;
        for (int j = 0; j < x.columns; j++)
            if (j != node && matters(kleene, row[j]))
                other[j] = kleene->algebra.step(&kleene->algebra, other[node], row[j], other[j]);
        other[node] = kleene->multiply(kleene, other[node], loops);
    }
}

void star(Kleene *kleene, Matrix x)
{
    for (int node = 0; node < x.rows; node++)
        eliminate(kleene, x, node);
}
