CREATE TABLE `facts` (
	`key` text PRIMARY KEY NOT NULL,
	`outline` text NOT NULL,
	`uses` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `files` (
	`id` integer PRIMARY KEY NOT NULL,
	`path` text NOT NULL,
	`key` text NOT NULL,
	`language` text,
	`state` text NOT NULL,
	`symbols` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `files_path_unique` ON `files` (`path`);--> statement-breakpoint
CREATE TABLE `imports` (
	`file_id` integer NOT NULL,
	`position` integer NOT NULL,
	`specifier` text NOT NULL,
	`line` integer NOT NULL,
	`kind` text NOT NULL,
	`target` text NOT NULL,
	PRIMARY KEY(`file_id`, `position`)
);
--> statement-breakpoint
CREATE INDEX `imports_by_target` ON `imports` (`target`);--> statement-breakpoint
CREATE TABLE `pending_resolution` (
	`id` integer PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `retired` (
	`id` integer PRIMARY KEY NOT NULL,
	`key` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `retired_key_unique` ON `retired` (`key`);