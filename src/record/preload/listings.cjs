// Makes V8 log the bytecode of each function that it compiles from now on. On Node's command line,
// the same flag would also disassemble every builtin, which takes seconds and 40 MB of log.
require('v8').setFlagsFromString('--log-code-disassemble');
