/* Describes Duktape's functions to the sampler. Nothing here runs script, allocates from the
 * Duktape heap or touches the value stack. Offsets count instructions. */

/* How to print each opcode. A row covers `variants` consecutive numbers from `first`, which
 * differ only in flags. In `operands`, each operand is two letters: its kind, then its field.
 * Kinds: r register, k constant, v register or constant as the opcode's low bits say, n number,
 * i biased integer, j jump. Fields: a, b, c, w (b and c together), x (all three). */
static const struct ts_opcode {
  unsigned char first;
  unsigned char variants;
  const char* name;
  const char* operands;
} ts_opcodes[] = {
#define TS_ONE(name, operands) {DUK_OP_##name, 1, #name, operands}
#define TS_FOUR(name, operands) {DUK_OP_##name, 4, #name, operands}
    /* clang-format off */
    TS_ONE(LDREG, "rarw"), TS_ONE(STREG, "rarw"), TS_ONE(JUMP, "jx"), TS_ONE(LDCONST, "rakw"),
    TS_ONE(LDINT, "raiw"), TS_ONE(LDINTX, "ranw"), TS_ONE(LDTHIS, "rw"), TS_ONE(LDUNDEF, "rw"),
    TS_ONE(LDNULL, "rw"), TS_ONE(LDTRUE, "rw"), TS_ONE(LDFALSE, "rw"), TS_ONE(GETVAR, "rakw"),
    TS_ONE(BNOT, "rarw"), TS_ONE(LNOT, "rarw"), TS_ONE(UNM, "rarw"), TS_ONE(UNP, "rarw"),
    TS_FOUR(EQ, "ravbvc"), TS_FOUR(NEQ, "ravbvc"), TS_FOUR(SEQ, "ravbvc"), TS_FOUR(SNEQ, "ravbvc"),
    TS_FOUR(GT, "ravbvc"), TS_FOUR(GE, "ravbvc"), TS_FOUR(LT, "ravbvc"), TS_FOUR(LE, "ravbvc"),
    {DUK_OP_IFTRUE, 2, "IFTRUE", "vw"}, {DUK_OP_IFFALSE, 2, "IFFALSE", "vw"},
    TS_FOUR(ADD, "ravbvc"), TS_FOUR(SUB, "ravbvc"), TS_FOUR(MUL, "ravbvc"), TS_FOUR(DIV, "ravbvc"),
    TS_FOUR(MOD, "ravbvc"), TS_FOUR(EXP, "ravbvc"), TS_FOUR(BAND, "ravbvc"), TS_FOUR(BOR, "ravbvc"),
    TS_FOUR(BXOR, "ravbvc"), TS_FOUR(BASL, "ravbvc"), TS_FOUR(BLSR, "ravbvc"),
    TS_FOUR(BASR, "ravbvc"), TS_FOUR(INSTOF, "ravbvc"), TS_FOUR(IN, "ravbvc"),
    TS_FOUR(GETPROP, "ravbvc"), TS_FOUR(GETPROPC, "ravbvc"), TS_FOUR(PUTPROP, "ravbvc"),
    TS_FOUR(DELPROP, "ravbvc"),
    TS_ONE(PREINCR, "rarw"), TS_ONE(PREDECR, "rarw"), TS_ONE(POSTINCR, "rarw"),
    TS_ONE(POSTDECR, "rarw"), TS_ONE(PREINCV, "rakw"), TS_ONE(PREDECV, "rakw"),
    TS_ONE(POSTINCV, "rakw"), TS_ONE(POSTDECV, "rakw"), TS_FOUR(PREINCP, "ravbvc"),
    TS_FOUR(PREDECP, "ravbvc"), TS_FOUR(POSTINCP, "ravbvc"), TS_FOUR(POSTDECP, "ravbvc"),
    TS_FOUR(DECLVAR, "navbvc"), TS_FOUR(REGEXP, "ravc"), TS_ONE(CLOSURE, "ranw"),
    TS_ONE(TYPEOF, "rarw"), TS_ONE(TYPEOFID, "rakw"), TS_ONE(PUTVAR, "rakw"),
    TS_ONE(DELVAR, "rakw"), TS_ONE(RETREG, "rw"), TS_ONE(RETUNDEF, ""), TS_ONE(RETCONST, "kw"),
    TS_ONE(RETCONSTN, "kw"), TS_ONE(LABEL, "nw"), TS_ONE(ENDLABEL, "nw"), TS_ONE(BREAK, "nw"),
    TS_ONE(CONTINUE, "nw"), TS_ONE(TRYCATCH, "narw"), TS_ONE(ENDTRY, ""), TS_ONE(ENDCATCH, ""),
    TS_ONE(ENDFIN, "rx"), TS_ONE(THROW, "rw"), TS_ONE(INVLHS, ""), TS_ONE(CSREG, "rarw"),
    TS_FOUR(CSVAR, "ravb"), {DUK_OP_CALL0, 16, "CALL", "rwna"},
    TS_ONE(NEWOBJ, "rwna"), TS_ONE(NEWARR, "rwna"), TS_ONE(MPUTOBJ, "rarbnc"),
    TS_ONE(MPUTOBJI, "rarbnc"), TS_ONE(INITSET, "rarw"), TS_ONE(INITGET, "rarw"),
    TS_ONE(MPUTARR, "rarbnc"), TS_ONE(MPUTARRI, "rarbnc"), TS_ONE(SETALEN, "rarw"),
    TS_ONE(INITENUM, "rbrc"), TS_ONE(NEXTENUM, "rbrc"), TS_ONE(NEWTARGET, "rw"),
    TS_ONE(DEBUGGER, ""), TS_ONE(NOP, ""), TS_ONE(INVALID, "nx"),
/* clang-format on */
#undef TS_ONE
#undef TS_FOUR
};
#define TS_OPCODES_END (ts_opcodes + sizeof ts_opcodes / sizeof *ts_opcodes)

static int ts_add_opcodes(tickscope_sampler* sampler) {
  int error = 0;
  for (const struct ts_opcode* opcode = ts_opcodes; opcode < TS_OPCODES_END; ++opcode) {
    for (unsigned i = 0; i < opcode->variants && error == 0; ++i)
      error = tickscope_add_opcode(sampler, opcode->first + i, opcode->name);
  }
  return error;
}

/* Room for three operands, of which strings are the longest. */
enum { TS_STRING_BYTES = 24, TS_OPERANDS_BYTES = 3 * (TS_STRING_BYTES + 8) };

static int ts_print_constant(char* out, size_t room, duk_tval* constant) {
  const char* text;
  size_t size;
  if (DUK_TVAL_IS_NUMBER(constant))
    return snprintf(out, room, "%.15g", (double)DUK_TVAL_GET_NUMBER(constant));
  if (!DUK_TVAL_IS_STRING(constant)) return snprintf(out, room, "?");
  text = (const char*)DUK_HSTRING_GET_DATA(DUK_TVAL_GET_STRING(constant));
  size = strlen(text);
  if (size <= TS_STRING_BYTES) return snprintf(out, room, "\"%s\"", text);
  for (size = TS_STRING_BYTES; size > 0 && (text[size] & 0xc0) == 0x80;) --size;
  return snprintf(out, room, "\"%.*s...\"", (int)size, text);
}

static unsigned long ts_field(duk_instr_t instruction, char field) {
  switch (field) {
    case 'a':
      return DUK_DEC_A(instruction);
    case 'b':
      return DUK_DEC_B(instruction);
    case 'c':
      return DUK_DEC_C(instruction);
    case 'w':
      return DUK_DEC_BC(instruction);
    default:
      return DUK_DEC_ABC(instruction);
  }
}

static int ts_print_operand(char* out, size_t room, const char* operand, duk_heap* heap,
                            duk_hcompfunc* function, uint32_t offset) {
  const duk_instr_t instruction = DUK_HCOMPFUNC_GET_CODE_BASE(heap, function)[offset];
  const unsigned long value = ts_field(instruction, operand[1]);
  const duk_instr_t constant_flag = operand[1] == 'c' ? DUK_BC_REGCONST_C : DUK_BC_REGCONST_B;
  DUK_UNREF(heap);
  switch (operand[0] != 'v' ? operand[0] : instruction & constant_flag ? 'k' : 'r') {
    case 'r':
      return snprintf(out, room, "r%lu", value);
    case 'k':
      if (value >= DUK_HCOMPFUNC_GET_CONSTS_COUNT(heap, function)) break;
      return ts_print_constant(out, room, DUK_HCOMPFUNC_GET_CONSTS_BASE(heap, function) + value);
    case 'i':
      return snprintf(out, room, "%ld", (long)value - DUK_BC_LDINT_BIAS);
    case 'j':
      return snprintf(out, room, "-> %ld", (long)offset + 1 + (long)value - DUK_BC_JUMP_BIAS);
  }
  return snprintf(out, room, "%lu", value);
}

static void ts_print_operands(char* out, duk_heap* heap, duk_hcompfunc* function, uint32_t offset) {
  const unsigned number = DUK_DEC_OP(DUK_HCOMPFUNC_GET_CODE_BASE(heap, function)[offset]);
  const struct ts_opcode* opcode = ts_opcodes;
  size_t used = 0;
  *out = '\0';
  while (number - opcode->first >= opcode->variants) {
    if (++opcode == TS_OPCODES_END) return;
  }
  for (const char* operand = opcode->operands; *operand != '\0'; operand += 2) {
    if (used > 0) used += snprintf(out + used, TS_OPERANDS_BYTES - used, ", ");
    used += ts_print_operand(out + used, TS_OPERANDS_BYTES - used, operand, heap, function, offset);
  }
}

/* Returns the object's own data property `key` if it is a string, and otherwise NULL. */
static const char* ts_string_property(duk_heap* heap, duk_hobject* object, duk_small_uint_t key) {
  duk_tval* value = duk_hobject_find_entry_tval_ptr_stridx(heap, object, key);
  if (value == NULL || !DUK_TVAL_IS_STRING(value)) return NULL;
  return (const char*)DUK_HSTRING_GET_DATA(DUK_TVAL_GET_STRING(value));
}

static uint32_t ts_line_at(duk_heap* heap, duk_hobject* function, uint32_t offset) {
#if defined(DUK_USE_PC2LINE)
  duk_tval* table = duk_hobject_find_entry_tval_ptr_stridx(heap, function, DUK_STRIDX_INT_PC2LINE);
  if (table != NULL && DUK_TVAL_IS_BUFFER(table)) {
    return (uint32_t)duk__hobject_pc2line_query_raw(
        heap->heap_thread, (duk_hbuffer_fixed*)(void*)DUK_TVAL_GET_BUFFER(table), offset);
  }
#endif
  (void)heap, (void)function, (void)offset;
  return 0;
}

/* Describes a script function to the sampler. Duktape does not keep the line of a function's
 * definition, so the lowest line of its body is used instead. */
static tickscope_block ts_add_block(duk_heap* heap, duk_hcompfunc* function) {
  duk_hobject* object = (duk_hobject*)function;
  const uint32_t count = (uint32_t)DUK_HCOMPFUNC_GET_CODE_COUNT(heap, function);
  tickscope_instruction* instructions =
      (tickscope_instruction*)calloc(count, sizeof *instructions + TS_OPERANDS_BYTES);
  tickscope_block_info info = {ts_string_property(heap, object, DUK_STRIDX_NAME),
                               ts_string_property(heap, object, DUK_STRIDX_FILE_NAME),
                               0,
                               count,
                               instructions,
                               instructions != NULL ? count : 0};
  tickscope_block block;
  for (uint32_t offset = 0; offset < info.instruction_count; ++offset) {
    char* operands = (char*)(instructions + count) + (size_t)offset * TS_OPERANDS_BYTES;
    const uint32_t line = ts_line_at(heap, object, offset);
    ts_print_operands(operands, heap, function, offset);
    instructions[offset].offset = offset;
    instructions[offset].opcode = DUK_DEC_OP(DUK_HCOMPFUNC_GET_CODE_BASE(heap, function)[offset]);
    instructions[offset].line = line;
    instructions[offset].operands = operands;
    if (line != 0 && (info.line == 0 || line < info.line)) info.line = line;
  }
  block = tickscope_add_block(ts_thread.sampler, &info);
  free(instructions);
  return block;
}
