/* A bytecode interpreter with the sampler built in. docs/embedding.md walks through it.
 *
 *   cc sampled_interpreter.c $(pkg-config --cflags --libs tickscope-sampler)
 *   ./a.out && tickscope bytecode example.log
 */
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tickscope/sampler.h>

enum Opcode { ADD, POWER, CALL, PRINT, LOOP, RETURN, OPCODE_COUNT };
static const char* const kOpcodeNames[] = {"ADD", "POWER", "CALL", "PRINT", "LOOP", "RETURN"};

struct Function {
  const char* name;
  struct {
    enum Opcode opcode;
    int operand;
    uint32_t line;
  } code[4];
  tickscope_block block;
};

static struct Function functions[] = {
    {"main", {{CALL, 1, 2}, {LOOP, 1000, 3}, {PRINT, 0, 4}, {RETURN, 0, 5}}, 0},
    {"shrink", {{ADD, 7, 8}, {POWER, 3, 9}, {LOOP, 10000, 10}, {RETURN, 0, 11}}, 0},
};

static tickscope_sampler* sampler;

static void Describe(struct Function* function) {
  tickscope_instruction listing[4];
  for (uint32_t pc = 0; pc < 4; ++pc) {
    listing[pc] = (tickscope_instruction){
        .offset = pc, .opcode = function->code[pc].opcode, .line = function->code[pc].line};
  }
  const tickscope_block_info info = {.name = function->name,
                                     .file = "example.vm",
                                     .line = listing[0].line - 1,
                                     .size = 4,
                                     .instructions = listing,
                                     .instruction_count = 4};
  function->block = tickscope_add_block(sampler, &info);
}

static double Run(const struct Function* function, double value) { /* NOLINT(misc-no-recursion) */
  int turns = 0;
  tickscope_enter(sampler);
  for (uint32_t pc = 0;;) {
    tickscope_at(sampler, function->block, pc);
    const int operand = function->code[pc].operand;
    switch (function->code[pc++].opcode) {
      case ADD:
        value += operand;
        break;
      case POWER:
        value = pow(value, 1.0 / operand);
        break;
      case CALL:
        value = Run(&functions[operand], value);
        break;
      case PRINT:
        tickscope_enter_host(sampler, TICKSCOPE_ANY_HOST_FUNCTION);
        printf("%g\n", value);
        tickscope_leave(sampler);
        break;
      case LOOP:
        if (++turns < operand) pc = 0;
        break;
      default:
        tickscope_leave(sampler);
        return value;
    }
  }
}

int main(void) {
  sampler = tickscope_sampler_create("Example VM");
  if (sampler == NULL) return 1;
  for (int opcode = 0; opcode < OPCODE_COUNT; ++opcode)
    tickscope_add_opcode(sampler, opcode, kOpcodeNames[opcode]);
  Describe(&functions[0]);
  Describe(&functions[1]);

  int error = tickscope_sampler_start(sampler, "example.log", 1000);
  if (error == 0) {
    Run(&functions[0], 1);
    error = tickscope_sampler_stop(sampler, NULL);
  }
  if (error != 0) fprintf(stderr, "example.log: %s\n", strerror(error));
  tickscope_sampler_destroy(sampler);
  return error != 0;
}
