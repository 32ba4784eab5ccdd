package main

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"terraform-provider-envai/internal/sandbox"
)

const (
	maxDirectoryMB     = 150
	directoryRateLimit = 60
)

// compareDirectoryWithFiles times the same files as one directory and as a resource for each.
func compareDirectoryWithFiles(ctx context.Context, b *bench, r *report) error {
	n := b.size(500)
	directory, err := b.newRoot()
	if err != nil {
		return err
	}
	defer directory.close()
	files, err := b.newRoot()
	if err != nil {
		return err
	}
	defer files.close()
	if err := writeNotes(directory, n); err != nil {
		return err
	}

	asDirectory, asFiles := fmt.Sprintf("%d files as a directory", n), fmt.Sprintf("%d files as a resource each", n)
	m, err := b.measure(ctx, r,
		createAfresh(ctx, "Create "+asDirectory, directory, directoryConfig(1)), createAfresh(ctx, "Create "+asFiles, files, filesConfig(n)),
		emptyPlan("Plan "+asDirectory, directory), emptyPlan("Plan "+asFiles, files))
	if err != nil {
		return err
	}
	r.atLeast("A plan with no changes: how much faster the directory is", m[3].seconds/m[2].seconds, 6)
	r.atLeast("Creating the files: how much faster the directory is", m[1].seconds/m[0].seconds, 5)

	edits := 0
	edit := func() error {
		edits++
		return directory.Write(notePath(0), prompt(0, edits))
	}
	if _, err := b.measure(ctx, r, step{"Apply one edited file", directory, []string{"apply", "-auto-approve"}, edit}); err != nil {
		return err
	}
	writes := len(directory.server.Requests()) - len(directory.server.RequestsTo(http.MethodGet, ""))
	r.atMost("Writes for one edited file", float64(writes), 1, "")
	if err := edit(); err != nil {
		return err
	}
	plan, err := directory.Command(ctx, directory.Program, "plan", "-no-color").Output()
	r.atMost("Lines in its plan", float64(strings.Count(string(plan), "\n")), 29, "")
	return err
}

// scaleDirectories times many files, in one directory and in many workspaces, without and with a rate limit.
func scaleDirectories(ctx context.Context, b *bench, r *report) error {
	small, err := b.measureDirectories(ctx, r, 1, b.size(500), 0)
	if err != nil {
		return err
	}
	for _, shape := range []struct{ workspaces, files int }{{1, b.size(5000)}, {20, b.size(100)}} {
		label := describeDirectories(shape.workspaces, shape.files)
		large, err := b.measureDirectories(ctx, r, shape.workspaces, shape.files, 0)
		if err != nil {
			return err
		}
		growth := float64(shape.workspaces*shape.files) / float64(b.size(500))
		peak := max(large.create.peakMB, large.plan.peakMB)
		r.atMost(label+": growth of the time to create", large.create.seconds/small.create.seconds, growth, "x")
		r.atMost(label+": growth of the time to plan", large.plan.seconds/small.plan.seconds, growth, "x")
		if peak > 0 {
			r.atMost(label+": growth of memory", peak/max(small.create.peakMB, small.plan.peakMB), growth, "x")
			r.atMost(label+": peak memory", peak, maxDirectoryMB, " MB")
		}

		limited, err := b.measureDirectories(ctx, r, shape.workspaces, shape.files, directoryRateLimit)
		if err != nil {
			return err
		}
		r.atMost(fmt.Sprintf("%s: requests refused at %d a second", label, directoryRateLimit), limited.refusedPercent, 10, "%")
	}
	return nil
}

type directoryMeasurements struct {
	create, plan measurement
	// refusedPercent is the higher share of 429 replies in the two commands.
	refusedPercent float64
}

func (b *bench) measureDirectories(ctx context.Context, r *report, workspaces, files, rateLimit int) (m directoryMeasurements, err error) {
	settings := *b
	settings.rateLimit = rateLimit
	root, err := settings.newRoot()
	if err != nil {
		return m, err
	}
	defer root.close()
	if err := writeNotes(root, files); err != nil {
		return m, err
	}
	label := describeDirectories(workspaces, files)
	if rateLimit > 0 {
		label += fmt.Sprintf(", at %d requests a second", rateLimit)
	}

	var taken []measurement
	for _, s := range []step{createAfresh(ctx, "Create "+label, root, directoryConfig(workspaces)), emptyPlan("Plan "+label, root)} {
		one, err := b.measure(ctx, r, s)
		if err != nil {
			return m, err
		}
		taken, m.refusedPercent = append(taken, one...), max(m.refusedPercent, refusedPercent(root.server.Requests()))
	}
	m.create, m.plan = taken[0], taken[1]
	return m, nil
}

func refusedPercent(requests []sandbox.Request) float64 {
	refused := 0
	for _, request := range requests {
		if request.Status == http.StatusTooManyRequests {
			refused++
		}
	}
	return 100 * float64(refused) / float64(len(requests))
}

// createAfresh is a step that applies config to an empty state and an empty project.
func createAfresh(ctx context.Context, label string, r *root, config string) step {
	return step{label, r, []string{"apply", "-auto-approve"}, func() error {
		r.Env["ENVAI_API_KEY"] = r.server.NewProject().APIKey
		if err := r.Write("terraform.tfstate", ""); err != nil {
			return err
		}
		if err := r.Write("main.tf", config); err != nil {
			return err
		}
		_, err := r.run(ctx, r.server.QuietURL, "init")
		return err
	}}
}

func describeDirectories(workspaces, files int) string {
	if workspaces == 1 {
		return fmt.Sprintf("%d files", files)
	}
	return fmt.Sprintf("%d workspaces of %d files", workspaces, files)
}

// notePath gives the same layout as filesConfig.
func notePath(i int) string { return fmt.Sprintf("docs/%d/note-%d.md", i/50, i) }

func writeNotes(r *root, n int) error {
	for i := range n {
		if err := r.Write(notePath(i), prompt(i, 0)); err != nil {
			return err
		}
	}
	return nil
}

func directoryConfig(workspaces int) string {
	return fmt.Sprintf(`resource "envai_workspace" "main" {
  count = %d
  name  = "workspace-${count.index}"
}

resource "envai_workspace_directory" "docs" {
  count        = length(envai_workspace.main)
  workspace_id = envai_workspace.main[count.index].id
  path         = "/docs"
  source_dir   = "${path.module}/docs"
}
`, workspaces)
}
