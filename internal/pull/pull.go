// Package pull writes changes that were made on the server into the files that
// the values came from. It never writes to the server or to the state.
//
// It plans, finds the source of each changed value, merges the change with any
// unapplied edit, edits the files, and plans again to check its work.
package pull

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// Options say what to pull.
type Options struct {
	CLI tfplan.CLI
	// Addresses are resources, instances or modules. None means everything.
	Addresses []string
	// DryRun writes no file, and so cannot check the edits.
	DryRun bool
	// Unmanaged also adds the objects that the state lacks.
	Unmanaged bool
	// WithClient runs work with a client. It is called only when the plan does not have all that is needed.
	WithClient func(ctx context.Context, work func(*envaiclient.Client) error) error
}

// puller holds what one run knows.
type puller struct {
	Options
	// started is when the first plan began.
	started time.Time
	plan    *tfplan.Plan
	config  *tfconfig.Config
	// changes has the outside changes of all resources, also of those that were
	// not selected, because those can share a file with one that was.
	changes []*change
	// resolved has the real path of each source file.
	resolved map[string]string
}

// Run pulls the outside changes. After an error, every source file is as it was.
func Run(ctx context.Context, options Options) (*Report, error) {
	p := puller{Options: options, started: time.Now(), resolved: map[string]string{}}
	var err error
	if p.plan, err = p.CLI.Plan(ctx); err != nil {
		return nil, err
	}
	for _, address := range p.Addresses {
		if !slices.ContainsFunc(p.plan.Resources, func(r *tfplan.Resource) bool { return r.IsEnvai() && r.IsAt(address) }) {
			return nil, fmt.Errorf("there is no Envai resource at the address %s; `terraform state list` shows the addresses", address)
		}
		if !slices.ContainsFunc(p.plan.Resources, func(r *tfplan.Resource) bool { return r.IsEnvai() && r.IsAt(address) && !r.Skipped }) {
			return nil, fmt.Errorf("the arguments for plan, such as -target, leave %s out of the plan, so it was not compared", address)
		}
	}
	if err := p.findChanges(ctx); err != nil {
		return nil, err
	}
	report := &Report{DryRun: p.DryRun}
	if p.Unmanaged || slices.ContainsFunc(p.changes, func(c *change) bool { return c.selected }) {
		if err := p.pull(ctx, report); err != nil {
			return nil, err
		}
	}
	p.addOutcomes(report)
	return report, nil
}

// loadConfig waits until it is needed, because most runs find nothing to pull.
func (p *puller) loadConfig(ctx context.Context) (err error) {
	if p.config == nil {
		p.config, err = tfconfig.Load(p.CLI.Dir, p.plan, sync.OnceValues(func() (bool, error) { return p.CLI.IsOpenTofu(ctx) }))
	}
	return err
}

func (p *puller) pull(ctx context.Context, report *Report) (err error) {
	if err := p.loadConfig(ctx); err != nil {
		return err
	}
	if err := p.fetchFiles(ctx); err != nil {
		return err
	}
	edits := p.planEdits()
	if err := p.checkSourcesAreAsPlanned(edits); err != nil {
		return err
	}
	if p.Unmanaged {
		additions, err := p.planAdditions(ctx)
		if err != nil {
			return err
		}
		if additions != nil {
			for _, e := range edits {
				referToAdditions(e, additions)
			}
			edits = slices.Insert(edits, 0, additions) // checked first, because the others may refer to it
		}
	}

	files := newWorkingCopy(p.config, !p.DryRun)
	checker := checker{puller: p, files: files}
	err = checker.keepWhatWorks(ctx, edits)
	if err == nil && p.DryRun {
		report.Diff = files.diff(checker.keptFiles, checker.kept)
		return nil
	}
	if err == nil {
		err = p.saveServerValues()
	}
	if err == nil {
		err = p.recordPulled(checker.kept)
	}
	if err != nil {
		return errors.Join(err, files.write(nil))
	}
	report.KnockOn = checker.knockOn
	return nil
}

// checkSourcesAreAsPlanned refuses a file that was saved after the plan began. The plan
// may not have that edit, so the merge would overwrite it. The files have been read by
// now, and the working copy notices any later change.
func (p *puller) checkSourcesAreAsPlanned(edits []*edit) error {
	for _, e := range edits {
		info, err := os.Stat(e.source.File)
		if err != nil {
			return err
		}
		// A time in the future comes from another clock, and says nothing.
		if saved := info.ModTime(); saved.After(p.started) && !saved.After(time.Now()) {
			return fmt.Errorf("%s was saved while pull was planning, so nothing was changed; pull again", p.relative(e.source.File))
		}
	}
	return nil
}

func (p *puller) isSelected(resource *tfplan.Resource) bool {
	return len(p.Addresses) == 0 || slices.ContainsFunc(p.Addresses, resource.IsAt)
}
