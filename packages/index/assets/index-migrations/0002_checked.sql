CREATE TABLE `checked` (
	`name` text NOT NULL,
	`file_id` integer NOT NULL,
	`uses` text NOT NULL,
	PRIMARY KEY(`name`, `file_id`)
);
--> statement-breakpoint
ALTER TABLE `files` ADD `surface` text;--> statement-breakpoint
ALTER TABLE `files` ADD `is_ambient` integer DEFAULT false NOT NULL;