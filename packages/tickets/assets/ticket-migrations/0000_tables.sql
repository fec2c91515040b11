CREATE TABLE `base_runs` (
	`id` integer PRIMARY KEY NOT NULL,
	`key` text NOT NULL,
	`run` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `base_runs_key_unique` ON `base_runs` (`key`);--> statement-breakpoint
CREATE TABLE `blobs` (
	`hash` text PRIMARY KEY NOT NULL,
	`size` integer NOT NULL,
	`content` blob NOT NULL
);
--> statement-breakpoint
CREATE TABLE `checkpoints` (
	`id` text PRIMARY KEY NOT NULL,
	`created_at` text NOT NULL,
	`expires_at` text NOT NULL,
	`label` text NOT NULL,
	`files` integer NOT NULL,
	`manifest` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `tickets` (
	`id` text PRIMARY KEY NOT NULL,
	`status` text NOT NULL,
	`created_at` text NOT NULL,
	`checkpoint_id` text NOT NULL,
	`document` text NOT NULL,
	`last_verdict` text
);
