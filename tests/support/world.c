#include "tests/support/world.h"

#include "common/base/clock.h"
#include "common/base/utf8.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <libpq-fe.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static const char fossick[] = BUILD_FOLDER "/bin/fossick";

static void set_variable(World *world, const char *name, const char *value)
{
    world->environment = g_environ_setenv(world->environment, name, value, TRUE);
}

void world_set(World *world, const char *key, const char *value)
{
    g_autofree char *upper = g_ascii_strup(key, -1);
    g_autofree char *name = g_strconcat("FOSSICK_", upper, NULL);

    set_variable(world, name, value);
}

static char **plain_environment(void)
{
    g_auto(GStrv) names = g_listenv();
    char **environment = g_get_environ();

    for (char **name = names; *name; name++)
        if (g_regex_match_simple("^FOSSICK_|_proxy$|^LANG|^LC_|^NOTIFY_SOCKET$", *name,
                                 G_REGEX_CASELESS, 0))
            environment = g_environ_unsetenv(environment, *name);
    return environment;
}

/* The daemons may run as another user, so the folder for their reports is open to all. */
static void collect_sanitizer_reports(World *world)
{
    g_autofree char *folder = g_build_filename(world->folder, "reports", NULL);
    g_autofree char *options = g_strdup_printf("log_path=%s/report:print_stacktrace=1", folder);

    assert_return_code(g_mkdir(folder, 0700) || g_chmod(folder, 01777), 0);
    set_variable(world, "ASAN_OPTIONS", options);
    set_variable(world, "UBSAN_OPTIONS", options);
    set_variable(world, "G_SLICE", "always-malloc");
    set_variable(world, "G_DEBUG", "fatal-criticals");
}

static void leave_session(G_GNUC_UNUSED void *data)
{
    setsid();
}

/* However the test ends, its end of the pipe closes. Unless it has said that all is well, the
 * watchman then stops the daemons. */
static void post_watchman(World *world)
{
    static const char script[] = "read -r _ || { FOSSICK_HOME=$1 \"$0\" down >/dev/null;"
                                 " echo \"The logs are kept in $1/log\" >&2; }";

    assert_ok(g_spawn_async_with_pipes(
        NULL, (char **)WORDS("/bin/sh", "-c", script, fossick, world->home), NULL,
        G_SPAWN_CLOEXEC_PIPES, leave_session, NULL, NULL, &world->watchman, NULL, NULL, &error));
}

World *world_new(void)
{
    World *world = g_new0(World, 1);

    /* Not under TMPDIR, which may be too long for a socket's path. */
    world->folder = g_mkdtemp_full(g_strdup("/tmp/fossick-test-XXXXXX"), 0755);
    assert_non_null(world->folder);
    world->home = g_build_filename(world->folder, "home", NULL);
    world->environment = plain_environment();
    world->web = web_new();
    post_watchman(world);

    g_autofree char *proxy = g_strdup_printf("http://127.0.0.1:%d", web_port(world->web));

    set_variable(world, "http_proxy", proxy);
    set_variable(world, "https_proxy", proxy);
    set_variable(world, "LC_ALL", "C.UTF-8");
    world_set(world, "home", world->home);
    world_set(world, "host_delay_ms", "0");
    world_set(world, "daily_pages", "0");
    world_set(world, "web_port", "0");
    collect_sanitizer_reports(world);
    return world;
}

/* Every process of a world has the path of its reports in its environment. */
static int leftover_process(const World *world)
{
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    g_autofree char *mark = g_strdup_printf("log_path=%s/", world->folder);

    for (const char *name; (name = g_dir_read_name(processes));) {
        g_autofree char *path = g_build_filename("/proc", name, "environ", NULL);
        g_autofree char *text = NULL;
        size_t size;

        if (g_ascii_isdigit(*name) && g_file_get_contents(path, &text, &size, NULL) &&
            memmem(text, size, mark, strlen(mark)))
            return (int)g_ascii_strtoll(name, NULL, 10);
    }
    return 0;
}

/* Prints the files in `path` that match, and counts them. */
static int print_matches(const char *path, const char *pattern)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    int count = 0;

    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *file = g_build_filename(path, name, NULL);
        g_autofree char *text = NULL;

        if (g_file_get_contents(file, &text, NULL, NULL) &&
            g_regex_match_simple(pattern, text, G_REGEX_RAW, 0)) {
            fprintf(stderr, "%s:\n%s\n", file, text + MAX(strlen(text), 12000) - 12000);
            count++;
        }
    }
    return count;
}

/* Beside AddressSanitizer, GCC's UndefinedBehaviorSanitizer writes only to stderr. */
static int print_reports(const World *world)
{
    g_autofree char *reports = g_build_filename(world->folder, "reports", NULL);
    g_autofree char *logs = g_build_filename(world->home, "log", NULL);

    return print_matches(reports, "ERROR: ") +
           print_matches(logs, "runtime error: |Segmentation fault|assertion .*failed|Aborted|"
                               "Trace/breakpoint");
}

void world_free(World *world)
{
    g_clear_pointer(&world->user, g_free);
    world_run(world, WORDS("down"));
    dprintf(world->watchman, "stopped\n");
    close(world->watchman);

    int leftover = leftover_process(world);
    int reports = print_reports(world);

    web_free(world->web);
    world_run_tool(world, WORDS("rm", "-rf", world->folder));
    g_strfreev(world->environment);
    g_free(world->home);
    g_free(world->folder);
    g_free(world);
    /* cmocka does not count a failure in a group's teardown. */
    if (leftover)
        print_error("process %d is left after `fossick down`\n", leftover);
    if (leftover || reports)
        exit(EXIT_FAILURE);
}

int world_setup(void **state)
{
    *state = world_new();
    world_run(*state, WORDS("up"));
    return 0;
}

int world_teardown(void **state)
{
    if (*state)
        world_free(*state);
    return 0;
}

void world_new_user(World *world)
{
    static int count;
    char *name = g_strdup_printf("user%d", ++count);

    g_clear_pointer(&world->user, g_free);
    world_run(world, WORDS("user", "add", name));
    world->user = name;
}

void run_clear(Run *run)
{
    g_free(run->out);
    g_free(run->err);
    *run = (Run){ 0 };
}

static int memory_file(const char *text)
{
    int file = memfd_create("stream", MFD_CLOEXEC);

    assert_int_equal(pwrite(file, text, strlen(text), 0), strlen(text));
    return file;
}

static char *take_text(int file)
{
    off_t size = lseek(file, 0, SEEK_END);
    char *text = g_malloc0(size + 1);

    assert_int_equal(pread(file, text, size, 0), size);
    close(file);
    return text;
}

static void die_with_test(G_GNUC_UNUSED void *data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

Job world_start(World *world, const char *input, const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    Job job = { .out = memory_file(""), .err = memory_file("") };
    int in = memory_file(input ? input : "");

    g_strv_builder_add(builder, fossick);
    if (world->user)
        g_strv_builder_add_many(builder, "--user", world->user, NULL);
    g_strv_builder_addv(builder, (const char **)words);

    g_auto(GStrv) argv = g_strv_builder_end(builder);

    assert_ok(g_spawn_async_with_fds(world->folder, argv, world->environment,
                                     G_SPAWN_DO_NOT_REAP_CHILD, die_with_test, NULL, &job.pid, in,
                                     job.out, job.err, &error));
    close(in);
    return job;
}

int world_start_daemon(World *world, Service service, const char *listen)
{
    g_autofree char *program =
        g_strconcat(BUILD_FOLDER "/libexec/fossick/", service_name(service), NULL);
    g_autofree char *logs = g_build_filename(world->home, "log", NULL);
    g_autofree char *path = g_strdup_printf("%s/more-%s.log", logs, service_name(service));

    g_mkdir_with_parents(logs, 0700);

    int log = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    GPid pid;

    assert_ok(g_spawn_async_with_fds(NULL, (char **)WORDS(program, "--listen", listen),
                                     world->environment, G_SPAWN_DO_NOT_REAP_CHILD, die_with_test,
                                     NULL, &pid, -1, log, log, &error));
    close(log);
    return pid;
}

void world_run_tool(World *world, const char *const *argv)
{
    int status;

    assert_ok(g_spawn_sync(world->folder, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                           NULL, NULL, &status, &error) &&
              g_spawn_check_wait_status(status, &error));
}

char *world_private_host(void)
{
    return g_strdup_printf("127.%d.%d.%d", g_random_int_range(1, 255), g_random_int_range(0, 256),
                           g_random_int_range(1, 255));
}

Run world_finish(Job job)
{
    int status = 0;

    assert_int_equal(waitpid(job.pid, &status, 0), job.pid);

    Run run = { WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                take_text(job.out), take_text(job.err) };

    assert_lacks(run.err, "runtime error: ");
    return run;
}

Run world_try(World *world, const char *input, const char *const *words)
{
    return world_finish(world_start(world, input, words));
}

static char *output_of(World *world, const char *const *words)
{
    g_auto(Run) run = world_try(world, NULL, words);

    if (run.status != 0) {
        print_reports(world);
        fail_msg("fossick %s exited with %d: %s", g_strjoinv(" ", (char **)words), run.status,
                 run.err);
    }
    return g_steal_pointer(&run.out);
}

void world_run(World *world, const char *const *words)
{
    g_free(output_of(world, words));
}

static json_t *rows_in(char *text)
{
    json_t *rows = json_array();
    char *rest = NULL;

    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (json_array_append_new(rows, json_loads(line, 0, NULL)) != 0)
            fail_msg("not JSON: %s", line);
    return rows;
}

json_t *world_json(World *world, const char *const *words)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

    g_strv_builder_add(builder, "--json");
    g_strv_builder_addv(builder, (const char **)words);

    g_auto(GStrv) all = g_strv_builder_end(builder);
    g_autofree char *text = output_of(world, (const char *const *)all);

    return rows_in(text);
}

char *world_file(World *world, const char *name, const char *text)
{
    char *path = g_build_filename(world->folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);

    assert_return_code(g_mkdir_with_parents(folder, 0755), 0);
    assert_ok(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0644, &error));
    return path;
}

RpcClient *world_client(World *world, Service service, uint32_t program)
{
    g_autofree char *path = g_strdup_printf("%s/run/%s.sock", world->home, service_name(service));

    return rpc_client_new(&(RpcTarget){ .name = service_name(service),
                                        .addresses = path,
                                        .program = program,
                                        .timeout = MINUTE,
                                        .patience = 20 * SECOND });
}

RpcClient *world_documents(World *world)
{
    RpcClient *client = world_client(world, WEBPAGEDBD, DOCUMENT_PROGRAM);
    g_autofree char *credential = world->user ? g_strconcat("user:", world->user, NULL) : NULL;

    rpc_client_act_as(client, credential);
    return client;
}

int world_pid(World *world, const char *service)
{
    g_auto(Run) run = world_try(world, NULL, WORDS("status", "--json"));
    json_auto_t *rows = rows_in(run.out);

    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);

        if (g_str_equal(json_string_value(json_object_get(row, "service")), service) &&
            json_is_integer(json_object_get(row, "pid")))
            return (int)json_integer_value(json_object_get(row, "pid"));
    }
    return 0;
}

int64_t world_sql(World *world, const char *database, const char *sql)
{
    g_autofree char *server = world_conninfo(world);
    g_autofree char *conninfo = g_strconcat(server, " dbname=", database, NULL);
    PGconn *connection = PQconnectdb(conninfo);
    PGresult *result = PQexec(connection, sql);
    int64_t value = PQntuples(result) ? g_ascii_strtoll(PQgetvalue(result, 0, 0), NULL, 10) : 0;

    assert_string_equal(PQerrorMessage(connection), "");
    PQclear(result);
    PQfinish(connection);
    return value;
}

char *world_conninfo(World *world)
{
    return g_strdup_printf("host=%s/run port=5432 dbname=fossick user=fossick", world->home);
}
