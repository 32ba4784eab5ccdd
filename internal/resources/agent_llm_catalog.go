package resources

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

// checkModelInCatalog looks up an agent's language model in the server's catalog. An unknown model
// stops the plan only if the plan would write it. An update that leaves it unchanged does not
// send it.
func checkModelInCatalog(ctx context.Context, s *session.Session, change *lifecycle.Change[models.Agent]) {
	id, writing := change.Planned.Model.Clean(), change.Writes("model")
	if id == "" {
		return
	}
	at, diags := path.Root("model"), change.Diagnostics

	catalog, err := s.Inventory.Models(ctx)
	if err != nil {
		if writing {
			diags.AddAttributeWarning(at, "Cannot check the model", err.Error()+"\n\nThe server will check it on apply.")
		}
		return
	}

	i := slices.IndexFunc(catalog.Models, func(model envaiclient.Model) bool { return model.ID == id })
	switch {
	case i < 0 && writing:
		diags.AddAttributeError(at, fmt.Sprintf("The model %q is not in the catalog", id), suggestModel(id, catalog.Models))
	case i < 0:
		diags.AddAttributeWarning(at, fmt.Sprintf("The model %q has been retired", id),
			fmt.Sprintf("Agent %q still names it, and its turns may fail. %s", change.Planned.Name.Clean(), suggestModel(id, catalog.Models)))
	case catalog.Models[i].Deprecated && writing:
		detail := "It still works."
		if sunset := catalog.Models[i].SunsetAt; sunset != nil {
			detail = "It works until " + sunset.UTC().Format(time.DateOnly) + "."
		}
		diags.AddAttributeWarning(at, fmt.Sprintf("The model %q is deprecated", id), detail+" The envai_models data source lists the others.")
	}
}

func suggestModel(id string, catalog []envaiclient.Model) string {
	const lookUp = "The envai_models data source lists them all."
	usable := slices.DeleteFunc(slices.Clone(catalog), func(model envaiclient.Model) bool { return model.Type != "llm" })
	if len(usable) == 0 {
		return lookUp
	}
	distance := func(model envaiclient.Model) int {
		_, bare, _ := strings.Cut(model.ID, "/") // People often omit the vendor prefix.
		return min(levenshtein.Distance(id, model.ID, nil), levenshtein.Distance(id, bare, nil))
	}
	nearest := slices.MinFunc(usable, func(a, b envaiclient.Model) int { return cmp.Compare(distance(a), distance(b)) })
	return fmt.Sprintf("The nearest is %q. %s", nearest.ID, lookUp)
}
