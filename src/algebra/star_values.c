/* Values under a semiring whose star is known. */
#include "algebra/star_values.h"

static Element take_step(Algebra *algebra, Element a, Element b, Element sum)
{
    const StarValues *values = (const StarValues *)algebra;
    return (Element){
        apply_formula(values->lets, &values->semiring->step, a.value, b.value, sum.value)};
}

static Element multiply(Kleene *kleene, Element a, Element b)
{
    const StarValues *values = (const StarValues *)kleene;
    return (Element){
        apply_formula(values->lets, &values->semiring->multiply, a.value, b.value, known(0))};
}

static Element star_of(Kleene *kleene, Element a)
{
    const StarValues *values = (const StarValues *)kleene;
    return (Element){
        apply_formula(values->lets, values->semiring->star, a.value, known(0), known(0))};
}

StarValues star_values_under(Lets *lets, const Semiring *semiring)
{
    return (StarValues){{{take_step}, multiply, star_of}, lets, semiring};
}
