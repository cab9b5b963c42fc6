/* A hash table from the functions that have been sampled to their sampler blocks. A script
 * function's key is the buffer with its bytecode, which all its closures share. A native
 * function's key is its C function and a hash of its name, since one C function may have many
 * names. */

struct ts_known {
  struct ts_known* next;
  uintptr_t address;
  uint32_t name_hash;
  tickscope_block block;
};

TS_THREAD_LOCAL struct {
  struct ts_known** buckets;
  size_t bucket_count; /* 0 or a power of two. */
  size_t count;
} ts_functions;

static struct ts_known** ts_bucket(uintptr_t address) {
  const uint64_t mixed = address * UINT64_C(0x9e3779b97f4a7c15);
  return &ts_functions.buckets[(mixed >> 32) & (ts_functions.bucket_count - 1)];
}

/* Returns the link that points to the entry, so that it can be unlinked, or NULL if there is
 * none. */
static struct ts_known** ts_find(uintptr_t address, uint32_t name_hash) {
  if (ts_functions.count == 0) return NULL;
  for (struct ts_known** link = ts_bucket(address); *link != NULL; link = &(*link)->next) {
    if ((*link)->address == address && (*link)->name_hash == name_hash) return link;
  }
  return NULL;
}

static void ts_link(struct ts_known* known) {
  struct ts_known** bucket = ts_bucket(known->address);
  known->next = *bucket;
  *bucket = known;
}

/* Moves every entry to a new array of buckets. If `buckets` is NULL, frees the entries instead. */
static void ts_move_to(struct ts_known** buckets, size_t bucket_count) {
  struct ts_known** old = ts_functions.buckets;
  const size_t old_count = ts_functions.bucket_count;
  ts_functions.buckets = buckets;
  ts_functions.bucket_count = bucket_count;
  for (size_t i = 0; i < old_count; ++i) {
    while (old[i] != NULL) {
      struct ts_known* known = old[i];
      old[i] = known->next;
      buckets != NULL ? ts_link(known) : free(known);
    }
  }
  free(old);
}

/* Adds an entry and returns `block`. If memory runs out, retires the block and returns
 * TICKSCOPE_NO_BLOCK. */
static tickscope_block ts_remember(uintptr_t address, uint32_t name_hash, tickscope_block block) {
  struct ts_known* known = (struct ts_known*)malloc(sizeof *known);
  if (ts_functions.count >= ts_functions.bucket_count) {
    const size_t bucket_count = ts_functions.count > 0 ? 2 * ts_functions.bucket_count : 256;
    struct ts_known** buckets = (struct ts_known**)calloc(bucket_count, sizeof *buckets);
    if (buckets != NULL) ts_move_to(buckets, bucket_count);
  }
  if (known == NULL || ts_functions.buckets == NULL) {
    free(known);
    tickscope_retire_block(ts_thread.sampler, block);
    return TICKSCOPE_NO_BLOCK;
  }
  known->address = address;
  known->name_hash = name_hash;
  known->block = block;
  ts_link(known);
  ++ts_functions.count;
  return block;
}

static tickscope_block ts_script_block(duk_heap* heap, duk_hcompfunc* function) {
  const uintptr_t address = (uintptr_t)DUK_HCOMPFUNC_GET_DATA(heap, function);
  struct ts_known** found = ts_find(address, 0);
  return found != NULL ? (*found)->block : ts_remember(address, 0, ts_add_block(heap, function));
}

/* `function` is NULL for a lightweight function, which has no name. */
static tickscope_block ts_native_block(duk_heap* heap, duk_hobject* function) {
  const char* name = function != NULL ? ts_string_property(heap, function, DUK_STRIDX_NAME) : NULL;
  uint32_t name_hash = 1;
  uintptr_t address;
  struct ts_known** found;
  if (name == NULL || !DUK_HOBJECT_IS_NATFUNC(function)) return TICKSCOPE_ANY_HOST_FUNCTION;
  for (const char* c = name; *c != '\0'; ++c) name_hash = name_hash * 31 + (unsigned char)*c;
  address = (uintptr_t)((duk_hnatfunc*)function)->func;
  found = ts_find(address, name_hash);
  if (found != NULL) return (*found)->block;
  return ts_remember(address, name_hash, tickscope_add_host_function(ts_thread.sampler, name));
}

static void ts_forget_buffer(const void* buffer) {
  struct ts_known** link = ts_find((uintptr_t)buffer, 0);
  struct ts_known* known;
  if (link == NULL) return;
  known = *link;
  *link = known->next;
  --ts_functions.count;
  tickscope_retire_block(ts_thread.sampler, known->block);
  free(known);
}

static void ts_forget_functions(void) {
  ts_move_to(NULL, 0);
  ts_functions.count = 0;
}
