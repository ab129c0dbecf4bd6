/* bench-reading FOLDER: the CPU time that reading and packing take, for each HTML file below it. */
#include "common/extract/page.h"

#include <ftw.h>
#include <stdio.h>
#include <time.h>

static struct {
    const char *folder;
    size_t pages, bytes, stored;
    double reading, packing;
} totals;

static double cpu_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int measure(const char *path, G_GNUC_UNUSED const struct stat *status, int type,
                   G_GNUC_UNUSED struct FTW *place)
{
    g_autofree char *url = g_strconcat("http://example.org/", path + strlen(totals.folder), NULL);
    g_autofree char *body = NULL;
    g_auto(PackedPage) packed = { 0 };
    size_t size;

    if (type != FTW_F || !g_str_has_suffix(path, ".html") ||
        !g_file_get_contents(path, &body, &size, NULL))
        return 0;

    double start = cpu_ms();
    g_autoptr(Page) page = page_read(url, "text/html", body, size, NULL);
    double read = cpu_ms();

    if (page)
        page_pack(page, &packed);
    totals.packing += cpu_ms() - read;
    totals.reading += read - start;
    totals.pages++;
    totals.bytes += size;
    totals.stored += LEN(&packed, text) + LEN(&packed, words) + LEN(&packed, links);
    return 0;
}

int main(int argc, char **argv)
{
    enum { OPEN_FOLDERS = 16 };

    totals.folder = argv[1];
    if (argc != 2 || nftw(argv[1], measure, OPEN_FOLDERS, FTW_PHYS) != 0 || totals.pages == 0) {
        fputs("usage: bench-reading FOLDER, with .html files below it\n", stderr);
        return 2;
    }

    double pages = (double)totals.pages;

    printf(
        "{\"pages\": %zu, \"bytes\": %zu, \"stored_bytes\": %zu, \"read_ms\": %.4f, \"pack_ms\": %.4f}\n",
        totals.pages, totals.bytes / totals.pages, totals.stored / totals.pages,
        totals.reading / pages, totals.packing / pages);
    return 0;
}
