package main

import (
	"context"
	"fmt"
	"strings"
)

// planContent times a plan with no changes of workspace files, and one of skills.
func planContent(ctx context.Context, b *bench, r *report) error {
	files, skills := b.size(500), b.size(200)
	if err := planConfig(ctx, b, r, fmt.Sprintf("%d files", files), filesConfig(files)); err != nil {
		return err
	}
	return planConfig(ctx, b, r, fmt.Sprintf("%d skills", skills), skillsConfig(skills))
}

func planConfig(ctx context.Context, b *bench, r *report, label, config string) error {
	ours, err := b.newRoot()
	if err != nil {
		return err
	}
	defer ours.close()
	if err := ours.prepare(ctx, config); err != nil {
		return err
	}
	_, err = b.measure(ctx, r, emptyPlan(label, ours), emptyPlan(label+", `-refresh=false`", ours, "-refresh=false"))
	return err
}

func filesConfig(n int) string {
	var config strings.Builder
	config.WriteString("resource \"envai_workspace\" \"main\" {\n  name = \"main\"\n}\n")
	for i := range n {
		fmt.Fprintf(&config, `resource "envai_workspace_file" "f%d" {
  workspace_id = envai_workspace.main.id
  path         = "/docs/%d/note-%[1]d.md"
  content      = %[3]q
}
`, i, i/50, prompt(i, 0))
	}
	return config.String()
}

func skillsConfig(n int) string {
	var config strings.Builder
	for i := range n {
		fmt.Fprintf(&config, `resource "envai_skill" "s%d" {
  name    = "skill-%[1]d"
  content = %q
}
`, i, prompt(i, 0))
	}
	return config.String()
}
