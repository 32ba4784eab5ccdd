package envaiclient

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"testing"
	"time"
)

// vendorFile reads the vendor's reference material, which is kept beside the repository.
func vendorFile(t *testing.T, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("../../../shared/envai-api/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is not present", name)
	} else if err != nil {
		t.Fatal(err)
	}
	return data
}

func vendorJSON[T any](t *testing.T, name string) T {
	t.Helper()
	var value T
	if err := json.Unmarshal(vendorFile(t, "fixtures/"+name), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func TestVendorWebhookSignature(t *testing.T) {
	vector := vendorJSON[struct {
		Body    string `json:"raw_body"`
		Headers map[string]string
		JWKS    JWKS
		Now     int64
	}](t, "wiki/webhook-signature.json")
	header := http.Header{}
	for name, value := range vector.Headers {
		header.Set(name, value)
	}
	event, err := VerifyWikiWebhook(vector.JWKS, header, []byte(vector.Body), time.Unix(vector.Now, 0))
	if err != nil || event.Type != "wiki.inbox.file.processed" || event.SourceRevision != 3 {
		t.Errorf("%+v, %v", event, err)
	}
}

func TestVendorRepliesDecode(t *testing.T) {
	retrying := vendorJSON[wrapped[WikiSource]](t, "wiki/source.json").Data
	accepted := vendorJSON[wrapped[WikiSource]](t, "wiki/source-accepted.json").Data
	run := vendorJSON[wrapped[WikiOperation]](t, "wiki/operation-completed.json").Data
	index := vendorJSON[wrapped[WikiIndex]](t, "wiki/category-index.json").Data
	objects := vendorJSON[struct {
		Responses struct {
			Workspace   Workspace
			Chat        Chat
			Agent       Agent
			Team        Team
			Completion  Completion
			ProjectTool Tool
		}
	}](t, "tenancy-responses.json").Responses

	for name, ok := range map[string]bool{
		"retrying source": retrying.Conversion.ErrorCode == "provider_limit_exceeded" && !retrying.Conversion.Failed() && !retrying.Converted(),
		"accepted source": accepted.ByteSize == 17 && accepted.UsageCost.Totals == nil && !accepted.Withdrawn(),
		"run":             run.Finished() && run.Phases.Inbox.Succeeded == 1 && run.Phases.Outbox == nil,
		"index":           index.Revision == 3 && index.Entries[0].Type == "raw",
		"capabilities":    vendorJSON[struct{ Body Capabilities }](t, "capabilities-canonical-v3.json").Body.ContractVersion == 3,
		"workspace":       generationOf(objects.Workspace.Owner()) == Current && !objects.Workspace.CreatedAt.IsZero(),
		"chat":            objects.Chat.TeamID == objects.Team.ID && objects.Chat.hasRequiredFields(),
		"team":            objects.Team.OrchestratorID == objects.Agent.ID && objects.Agent.Mode == "primary",
		"completion":      objects.Completion.Usage.PromptTokens == nil && *objects.Completion.CostUSD == 0,
		"tool":            objects.ProjectTool.TimeoutSeconds == 120,
	} {
		if !ok {
			t.Errorf("the %s was misread", name)
		}
	}
}
