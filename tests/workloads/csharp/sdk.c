#include "tests/workloads/csharp/sdk.h"

#include "tests/support/scratch.h"
#include "workloads/compilers.h"

void require_sdk(void) {
    compiler_t compiler = {0};
    bool found = compiler_find(&compiler, COMPILER_ROSLYN, NULL, NULL);
    compiler_clear(&compiler);
    if (!found && !g_getenv("DOTNET_ROOT"))
        skip();
}

outcome_t run_dotnet(const char *const *arguments) {
    compiler_t compiler = {0};
    assert_true(compiler_find(&compiler, COMPILER_ROSLYN, NULL, NULL));
    g_autofree char *home = g_strconcat("DOTNET_CLI_HOME=", scratch_name("home"), NULL);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "env", home, "DOTNET_CLI_TELEMETRY_OPTOUT=1",
                            "DOTNET_NOLOGO=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1",
                            "DOTNET_GENERATE_ASPNET_CERTIFICATE=false",
                            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", compiler.command[0], NULL);
    compiler_clear(&compiler);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    outcome_t outcome = spawn(NULL, (const char *const *)argv);
    if (outcome.status != 0)
        fail_msg("dotnet %s failed:\n%s%s", arguments[0], outcome.out, outcome.err);
    return outcome;
}

const char *dotnet_build(const char *source, const char *property) {
    const char *project = scratch_name("app");
    if (!g_file_test(project, G_FILE_TEST_EXISTS)) {
        g_auto(outcome_t) made =
            DOTNET("new", "console", "--no-restore", "--no-update-check", "-o", project);
        scratch_file("app/nuget.config",
                     "<configuration><packageSources><clear/></packageSources></configuration>");
    }
    scratch_file("app/Program.cs", source);
    g_autofree char *setting = g_strconcat("-p:", property, NULL);
    g_auto(outcome_t) built = DOTNET("build", project, "--disable-build-servers",
                                     "-p:AllowUnsafeBlocks=true", "-p:RunAnalyzers=false",
                                     "-p:UseAppHost=false", setting, "-o", scratch_name("built"));
    return scratch_name("built/app.dll");
}
