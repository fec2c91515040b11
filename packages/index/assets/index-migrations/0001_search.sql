CREATE VIRTUAL TABLE `names` USING fts5(defines, mentions, content='', contentless_delete=1, detail=column, tokenize="ascii tokenchars '_$#'");
--> statement-breakpoint
CREATE VIRTUAL TABLE `passages` USING fts5(name, path, body, start_line UNINDEXED, end_line UNINDEXED, symbol UNINDEXED, tokenize='ascii');
--> statement-breakpoint
CREATE VIRTUAL TABLE `passage_terms` USING fts5vocab(passages, row);
