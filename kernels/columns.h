/* Gauss and Jordan's elimination of some columns in place, by one thread. The host runs this too,
 * with a whole small matrix as the panel. */
#pragma once

FUNCTION long long find_pivot(const double *column, long long n, long long width, Records records)
{
    long long best = -1;
    double most = -1;
    for (long long i = 0; i < n; i++) {
        double size = __builtin_fabs(column[i * width]);
        if (!(size <= most) && !records.column_of[i])
            most = size, best = i;
    }
    return best;
}

/* The panel is [n][width], and `count` of its columns are the matrix's from `first` on. `scaled`
 * and `kept` are room for a row each. The pivot's own column is cleared by a product, which spares
 * a vector from waiting for a store to one of its lanes. */
FUNCTION void eliminate_columns(double *__restrict__ panel, long long n, long long width,
                                long long first, long long count, Records records,
                                double *__restrict__ scaled, double *__restrict__ kept)
{
    for (long long k = 0; k < count; k++) {
        long long best = find_pivot(panel + k, n, width, records);
        double *row = panel + best * width, pivot = row[k];
        record_pivot(records, best, first + k, pivot);
        for (long long j = 0; j < width; j++)
            kept[j] = j != k, scaled[j] = (j == k ? 1 : row[j]) / (pivot == 0 ? 1 : pivot);
        for (long long i = 0; i < n; i++) {
            double factor = panel[i * width + k];
            SIDE_BY_SIDE
            for (long long j = 0; j < width; j++)
                panel[i * width + j] = panel[i * width + j] * kept[j] - factor * scaled[j];
        }
        for (long long j = 0; j < width; j++)
            row[j] = scaled[j];
    }
}
