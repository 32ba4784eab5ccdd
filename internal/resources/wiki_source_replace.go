package resources

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// DescribeSuccessor gives the hash and the path of the file that the plan will upload.
func (*wikiSourceKind) DescribeSuccessor(planned *wikiSourceModel) string {
	if !values.IsKnown(planned.SourceSHA256) {
		return ""
	}
	return planned.SourceSHA256.ValueString() + " " + planned.Source.ValueString()
}

// BeforeDelete refuses to withdraw a source if its replacement cannot be uploaded.
func (*wikiSourceKind) BeforeDelete(_ context.Context, _ *session.Session, deletion lifecycle.Deletion[wikiSourceModel, envaiclient.WikiSource]) error {
	plannedDigest, path, isReplaced := strings.Cut(deletion.Successor, " ")
	if !isReplaced {
		return nil
	}
	digest, err := hashLocalFile(path)
	if err == nil && digest != plannedDigest {
		err = fmt.Errorf("%q: %w", path, errFileChanged)
	}
	if err != nil {
		return fmt.Errorf("its replacement cannot be uploaded: %w.\n\nNothing was uploaded, and the old source stays in the wiki. Make a new plan", err)
	}
	return nil
}
