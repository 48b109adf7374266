// Parsing a source and reading its tree in one call from Go. Through the
// binding, each node would cost several cgo calls, and nothing could guard them.

#include "tree.h"

// The binding links tree-sitter in, but does not export its header.
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { TSNode node; uint32_t index; } TSQueryCapture;
typedef struct { uint32_t id; uint16_t pattern, count; const TSQueryCapture *captures; } TSQueryMatch;
void *ts_parser_new(void);
void ts_parser_delete(void *parser);
bool ts_parser_set_language(void *parser, const void *language);
void *ts_parser_parse_string(void *parser, const void *old_tree, const char *source, uint32_t length);
TSNode ts_tree_root_node(const void *tree);
uint32_t ts_node_start_byte(TSNode), ts_node_end_byte(TSNode), ts_node_child_count(TSNode);
TSPoint ts_node_start_point(TSNode), ts_node_end_point(TSNode);
bool ts_node_has_error(TSNode), ts_node_is_named(TSNode), ts_node_is_missing(TSNode), ts_node_is_error(TSNode);
const char *ts_node_type(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
const char *ts_tree_cursor_current_field_name(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *), ts_tree_cursor_goto_next_sibling(TSTreeCursor *),
    ts_tree_cursor_goto_parent(TSTreeCursor *);
void *ts_query_cursor_new(void);
void ts_query_cursor_exec(void *cursor, const void *query, TSNode node);
bool ts_query_cursor_next_match(void *cursor, TSQueryMatch *match);

// Makes room for one more result. The room doubles whenever the count reaches a power of two.
static inline void grow(Job *job, size_t size) {
  if ((job->count & (job->count - 1)) == 0) job->results = reallocate(job->results, (job->count ? 2 * job->count : 1) * size);
}

static inline Extent extent_of(TSNode node) {
  return (Extent){ts_node_start_byte(node), ts_node_end_byte(node), ts_node_start_point(node).row, ts_node_end_point(node).row};
}

static void list_captures(Job *job, TSNode root) {
  void *cursor = ts_query_cursor_new();
  ts_query_cursor_exec(cursor, job->query, root);
  for (TSQueryMatch match; ts_query_cursor_next_match(cursor, &match);) {
    for (unsigned i = 0; i < match.count; i++) {
      grow(job, sizeof(Capture));
      ((Capture *)job->results)[job->count++] =
          (Capture){extent_of(match.captures[i].node), match.captures[i].index, match.pattern, i == 0};
    }
  }
}

static void list_nodes(Job *job, TSNode root) {
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (uint32_t parent = 0;;) {
    TSNode node = ts_tree_cursor_current_node(&cursor);
    if (!job->only_faults || ts_node_has_error(node) || ts_node_is_error(node)) {
      grow(job, sizeof(Node));
      uint32_t place = job->count++;
      ((Node *)job->results)[place] = (Node){
          extent_of(node), ts_node_type(node), ts_tree_cursor_current_field_name(&cursor), parent, place + 1,
          ts_node_is_named(node), ts_node_child_count(node) == 0, ts_node_is_missing(node), ts_node_is_error(node)};
      if (ts_tree_cursor_goto_first_child(&cursor)) {
        parent = place;
        continue;
      }
    }
    while (!ts_tree_cursor_goto_next_sibling(&cursor)) {
      if (!ts_tree_cursor_goto_parent(&cursor)) return;
      Node *closed = (Node *)job->results + parent;
      closed->next = job->count;
      parent = closed->parent;
    }
  }
}

void read_tree(Job *job, const char *source, uint32_t length) {
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, job->language);
  TSNode root = ts_tree_root_node(ts_parser_parse_string(parser, NULL, source, length));
  ts_parser_delete(parser); // a grammar's scanner may hold memory from the C heap
  job->has_error = ts_node_has_error(root);
  (job->query ? list_captures : list_nodes)(job, root);
}
