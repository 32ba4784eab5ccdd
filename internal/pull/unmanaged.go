package pull

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"terraform-provider-envai/internal/drift"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/export"
	"terraform-provider-envai/internal/hclgen"
	"terraform-provider-envai/internal/tfplan"
)

var errNotOnlyImport = errors.New("the plan would do more than import the new objects, so they were taken out again")

// planAdditions returns the one edit that adds the unmanaged objects to the root module, or nil if there are none.
func (p *puller) planAdditions(ctx context.Context) (*edit, error) {
	var project *export.Project
	err := p.WithClient(ctx, func(client *envaiclient.Client) (err error) {
		project, err = drift.ReadUnmanaged(ctx, client, p.plan)
		return err
	})
	if err != nil {
		return nil, err
	}

	// Agents that stay outside the root module are written as their ids.
	existing := export.Existing{AgentIDs: map[string]hclgen.Expression{}, ToolNames: map[string]hclgen.Expression{}, IsTaken: p.isTaken}
	toCreate := map[drift.Object]string{}
	for _, resource := range p.plan.Resources {
		id, _ := resource.Server["id"].(string)
		name, _ := resource.Server["name"].(string)
		inRoot := resource.Module == "" && resource.Planned != nil
		switch {
		case resource.Server == nil:
			name, _ = tfplan.Prose.Normalize(resource.Planned["name"]).(string)
			toCreate[drift.Object{Type: resource.Type, Name: name}] = resource.Address
		case resource.Type == "envai_agent" && inRoot:
			existing.AgentIDs[id] = hclgen.Expression(resource.Address + ".id")
		case resource.Type == "envai_agent":
			existing.AgentIDs[id] = hclgen.Expression(hclgen.String(id))
		case resource.Type == "envai_tool" && inRoot:
			existing.ToolNames[name] = hclgen.Expression(resource.Address + ".name")
		}
	}
	objects := drift.KeepObjects(project, func(object drift.Object) bool {
		address, clashes := toCreate[drift.Object{Type: object.Type, Name: object.Name}]
		if clashes {
			existing.AgentIDs[object.ID] = hclgen.Expression(hclgen.String(object.ID))
			p.changes = append(p.changes, &change{slot: slot{address: object.String()}, selected: true,
				left: fmt.Errorf("%s is configured with the same name; import the object there", address)})
		}
		return !clashes
	})
	if len(objects) == 0 {
		return nil, nil
	}

	module, err := export.Render(project, existing)
	if err != nil {
		return nil, err
	}
	e := &edit{appended: map[string]string{}}
	for _, object := range objects {
		e.changes = append(e.changes, &change{slot: slot{address: module.Addresses[object.ID]}, selected: true, added: &object})
	}
	p.changes = append(p.changes, e.changes...)
	for name, text := range module.Files {
		path := filepath.Join(p.config.Dir, name)
		if _, err := os.Lstat(path); err == nil {
			if path, err = p.resolveWritable(path); err != nil {
				return nil, err
			}
		}
		e.appended[path] = text
	}
	return e, nil
}

func (p *puller) isTaken(addressOrFile string) bool {
	_, err := os.Lstat(filepath.Join(p.config.Dir, addressOrFile))
	return err == nil || p.config.Declares(addressOrFile)
}

// referToAdditions lets an edit in the root module refer to the added objects, for as long as they are kept.
func referToAdditions(e, additions *edit) {
	toManaged := e.source.Editor.Reference
	attribute := e.changes[0].attribute
	if toManaged == nil || e.changes[0].resource.Module != "" {
		return
	}
	e.source.Editor.Reference = func(value string) string {
		for _, c := range additions.changes {
			switch {
			case c.left != nil:
			case c.added.Type == "envai_agent" && c.added.ID == value && (attribute == "members" || attribute == "orchestrator_id"):
				return c.address + ".id"
			case c.added.Type == "envai_tool" && c.added.Name == value && attribute == "external_tools_enabled":
				return c.address + ".name"
			}
		}
		return toManaged(value)
	}
}
