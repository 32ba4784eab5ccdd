package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/session"
)

// report adds an error for a failed operation, on the attribute that caused it if that is
// known.
func (r *managed[M, O]) report(diags *diag.Diagnostics, operation string, model *M, err error) {
	summary := "Cannot " + operation + " " + r.label(model)

	if taken, ok := errors.AsType[*inventory.NameTakenError](err); ok {
		diags.AddAttributeError(path.Root(r.description.Name), summary+": "+cmp.Or(r.description.AlreadyExists, "the "+r.description.Name+" is taken"),
			r.nameTakenAdvice(model, taken, operation == "create"))
		return
	}
	if unproven, ok := errors.AsType[*inventory.UnconfirmedWriteError](err); ok {
		advice := "The state is unchanged, and the next plan will show what the server holds."
		if operation == "create" {
			advice = r.unconfirmedCreateAdvice(model, unproven.Candidates)
		}
		diags.AddError(summary, plaintext.Diagnostic(err.Error())+"\n\n"+advice)
		return
	}
	if attribute := r.refusedAttribute(err); attribute != "" && operation != "delete" {
		diags.AddAttributeError(path.Root(attribute), summary, err.Error())
		return
	}
	session.Report(diags, summary, err)
}

func (r *managed[M, O]) unconfirmedCreateAdvice(model *M, candidates []string) string {
	if len(candidates) == 0 {
		return fmt.Sprintf("Look on the server for a new %s. If it is there, import or delete it; if not, apply again.", r.label(model))
	}
	paragraphs := []string{fmt.Sprintf("Somebody else may have made that %s at the same time, so nothing was adopted. "+
		"If it is not yours, apply again. If it is, import it:", r.description.Noun)}
	for _, key := range candidates {
		paragraphs = append(paragraphs, r.importBlock(model, key))
	}
	return strings.Join(paragraphs, "\n\n")
}

// refusedAttribute finds the argument that a 422 names, as in "members.0.role".
func (r *managed[M, O]) refusedAttribute(err error) string {
	refusal, ok := errors.AsType[*envaiclient.APIError](err)
	if !ok {
		return ""
	}
	for _, field := range slices.Sorted(maps.Keys(refusal.Details)) {
		if name, _, _ := strings.Cut(field, "."); slices.Contains(r.arguments, name) {
			return name
		}
	}
	return ""
}

const renameAdvice = "If you renamed a block, add a `moved` block from the old address to the new. " +
	"If you are replacing it under create_before_destroy, or passing a name from one object to another, " +
	"take two applies: in the first, rename the object that has the name. If it is tainted, `terraform untaint` keeps it."

func (r *managed[M, O]) nameTakenAdvice(model *M, taken *inventory.NameTakenError, creating bool) string {
	holder := fmt.Sprintf("The %s %q has it", r.description.Noun, r.importID(model, taken.Key))
	switch {
	case r.description.AlreadyExists != "" && taken.Managed:
		return "This configuration already manages it. Remove one of the two blocks or, if you renamed a block, " +
			"add a `moved` block from the old address to the new."
	case r.description.AlreadyExists != "":
		return "The provider never imports or overwrites an existing object automatically. If you renamed a block, add a `moved` block from the old address to the new. " +
			"Otherwise, to manage it, add:\n\n" + r.importBlock(model, taken.Key)
	case taken.Managed:
		return holder + ", and this configuration already manages that one. " + renameAdvice
	case !creating:
		return holder + ". Choose another " + r.description.Name + ", or rename that one first."
	default:
		// The name may belong to an object in this state that the apply has not reached yet, such as
		// the old object of a create_before_destroy. The provider cannot know that.
		return holder + ", and the provider never imports or overwrites an existing object automatically.\n\n" +
			"If that one is in this state already, do not import it. " + renameAdvice + "\n\n" +
			"Otherwise, to manage it, add:\n\n" + r.importBlock(model, taken.Key)
	}
}

var (
	notInLabel      = regexp.MustCompile(`^[^A-Za-z_]+|[^A-Za-z0-9_-]+`)
	escapeTemplates = strings.NewReplacer("${", "$${", "%{", "%%{")
)

func (r *managed[M, O]) importBlock(model *M, key string) string {
	return ImportBlock(r.description.TypeName, r.nameOf(model), r.importID(model, key))
}

// ImportBlock writes an import block for a message. It guesses the address from
// the name, because a provider is never told it.
func ImportBlock(typeName, name, importID string) string {
	return fmt.Sprintf("  import {\n    to = %s.%s # this resource's address\n    id = %s\n  }",
		typeName, notInLabel.ReplaceAllString(name, "_"), escapeTemplates.Replace(strconv.Quote(importID)))
}

// shellQuote quotes text as one argument of a shell command that the user may paste.
func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(plaintext.Diagnostic(text), "'", `'\''`) + "'"
}
