/* tickscope-duk: runs a script on Duktape and profiles it. */
#include <duktape.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tickscope_duktape.h"

static const char kUsage[] =
    "Usage: tickscope-duk [OPTIONS] SCRIPT [ARGUMENTS...]\n"
    "Runs SCRIPT on Duktape and writes a log for tickscope.\n\n"
    "  -o, --output FILE  the log (default: duktape.log)\n"
    "  --hertz N          samples a second, 1 to 100000 (default: 1000)\n"
    "  --no-sampling      only run the script\n\n"
    "Scripts have print(), console.log(), console.error(), load(FILE) and scriptArgs.\n";

struct Options {
  const char* log; /* NULL without sampling. */
  int log_is_named;
  uint32_t hertz;
  char** script_and_arguments;
};

_Noreturn static void ExitWithUsageError(const char* problem, const char* argument) {
  fprintf(stderr, "tickscope-duk: %s%s; see tickscope-duk --help\n", problem, argument);
  exit(2);
}

static uint32_t ParseHertz(const char* text) {
  char* end = NULL;
  const long hertz = strtol(text, &end, 10);
  if (*end != '\0' || hertz < 1 || hertz > 100000)
    ExitWithUsageError("--hertz takes a number from 1 to 100000, not ", text);
  return (uint32_t)hertz;
}

static int IsSameFile(const char* path, const char* other_path) {
  struct stat file;
  struct stat other;
  return stat(path, &file) == 0 && stat(other_path, &other) == 0 && file.st_dev == other.st_dev &&
         file.st_ino == other.st_ino;
}

static struct Options ParseOptions(char** words) {
  struct Options options = {"duktape.log", 0, 1000, NULL};
  int is_sampling = 1;
  for (; *words != NULL && **words == '-'; ++words) {
    const char* flag = *words;
    const int is_output = strcmp(flag, "-o") == 0 || strcmp(flag, "--output") == 0;
    if (strcmp(flag, "-h") == 0 || strcmp(flag, "--help") == 0) {
      fputs(kUsage, stdout);
      exit(0);
    } else if (strcmp(flag, "--no-sampling") == 0) {
      is_sampling = 0;
    } else if (!is_output && strcmp(flag, "--hertz") != 0) {
      ExitWithUsageError("unknown option ", flag);
    } else if (*++words == NULL) {
      ExitWithUsageError("a value must follow ", flag);
    } else if (is_output) {
      options.log = *words;
      options.log_is_named = 1;
    } else {
      options.hertz = ParseHertz(*words);
    }
  }
  if (*words == NULL) ExitWithUsageError("no script was given", "");
  if (!is_sampling) options.log = NULL;
  if (is_sampling && IsSameFile(*words, options.log))
    ExitWithUsageError("the log would replace ", *words);
  options.script_and_arguments = words;
  return options;
}

/* Pushes a file's contents as a buffer, or throws. */
static void PushFile(duk_context* context, const char* path) {
  enum { kStepBytes = 1 << 16 };
  size_t size = 0;
  FILE* file = fopen(path, "rb");
  duk_push_dynamic_buffer(context, 0);
  while (file != NULL && !feof(file) && !ferror(file)) {
    char* bytes = duk_resize_buffer(context, -1, 2 * size + kStepBytes);
    size += fread(bytes + size, 1, size + kStepBytes, file);
  }
  const int error = file == NULL || ferror(file) ? errno : 0;
  if (file != NULL) fclose(file);
  if (error != 0) (void)duk_generic_error(context, "cannot read %s: %s", path, strerror(error));
  duk_resize_buffer(context, -1, size);
}

/* Runs the file whose name is the only value on the stack. */
static duk_ret_t RunFile(duk_context* context, void* unused) {
  (void)unused;
  duk_size_t size = 0;
  PushFile(context, duk_require_string(context, 0));
  const char* source = duk_get_buffer(context, -1, &size);
  duk_dup(context, 0);
  duk_compile_lstring_filename(context, DUK_COMPILE_SHEBANG, size > 0 ? source : "", size);
  duk_push_global_object(context);
  duk_call_method(context, 0);
  return 1;
}

static duk_ret_t Load(duk_context* context) {
  duk_set_top(context, 1);
  return RunFile(context, NULL);
}

static duk_ret_t PrintTo(duk_context* context, FILE* stream) {
  duk_push_string(context, " ");
  duk_insert(context, 0);
  duk_join(context, duk_get_top(context) - 1);
  fprintf(stream, "%s\n", duk_get_string(context, -1));
  return 0;
}
static duk_ret_t Print(duk_context* context) { return PrintTo(context, stdout); }
static duk_ret_t PrintError(duk_context* context) { return PrintTo(context, stderr); }

/* Adds a method to the object on top. Profiles show a native function by its `name`. */
static void AddMethod(duk_context* context, const char* name, duk_c_function function) {
  duk_push_c_function(context, function, DUK_VARARGS);
  duk_push_string(context, "name");
  duk_push_string(context, name);
  duk_def_prop(context, -3, DUK_DEFPROP_HAVE_VALUE);
  duk_put_prop_string(context, -2, name);
}

static void AddGlobals(duk_context* context, char** arguments) {
  duk_push_global_object(context);
  AddMethod(context, "print", Print);
  AddMethod(context, "load", Load);
  duk_push_object(context);
  AddMethod(context, "log", Print);
  AddMethod(context, "error", PrintError);
  duk_put_prop_string(context, -2, "console");
  duk_push_array(context);
  for (duk_uarridx_t i = 0; arguments[i] != NULL; ++i) {
    duk_push_string(context, arguments[i]);
    duk_put_prop_index(context, -2, i);
  }
  duk_put_prop_string(context, -2, "scriptArgs");
  duk_pop(context);
}

static int ReportLogError(const char* path, int error) {
  fprintf(stderr, "tickscope-duk: cannot write %s: %s; name another file with -o\n", path,
          strerror(error));
  return 1;
}

static int RunScript(duk_context* context, const struct Options* options) {
  int error = options->log != NULL ? tickscope_duktape_start(options->log, options->hertz) : 0;
  if (error != 0) return ReportLogError(options->log, error);

  duk_push_string(context, options->script_and_arguments[0]);
  const int failed = duk_safe_call(context, RunFile, NULL, 1, 1) != DUK_EXEC_SUCCESS;
  fflush(stdout);
  if (failed) fprintf(stderr, "%s\n", duk_safe_to_stacktrace(context, -1));
  if (options->log == NULL) return failed;

  error = tickscope_duktape_stop(NULL);
  if (error != 0) return ReportLogError(options->log, error);
  if (!options->log_is_named && !failed)
    fprintf(stderr, "Next: tickscope bytecode %s\n", options->log);
  return failed;
}

int main(int argc, char** argv) {
  const struct Options options = ParseOptions(argv + (argc > 0));
  /* Open the script before the log, so that a mistyped name does not destroy the previous log. */
  FILE* script = fopen(options.script_and_arguments[0], "rb");
  if (script == NULL) {
    fprintf(stderr, "tickscope-duk: cannot read %s: %s\n", options.script_and_arguments[0],
            strerror(errno));
    return 1;
  }
  duk_context* context = duk_create_heap_default();
  if (context == NULL) {
    fputs("tickscope-duk: out of memory\n", stderr);
    return 1;
  }
  AddGlobals(context, options.script_and_arguments + 1);
  const int status = RunScript(context, &options);
  duk_destroy_heap(context);
  fclose(script);
  return status;
}
