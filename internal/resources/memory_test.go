package resources

import (
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/session"
)

const (
	someWorkspace  = "wsp_01MBG7W41EANPDFV08K7DGGPJW"
	otherWorkspace = "wsp_01MBG7W48ZZRF5A4A2XNTDKJSZ"
)

func TestMemoryChangeDiscardsNotes(t *testing.T) {
	written := textFingerprint("Be brief.\r\nBe kind.\r\n")
	cases := map[string]struct {
		change memoryChange
		want   bool
	}{
		"as written, trimmed":       {memoryChange{current: "Be brief.\nBe kind.", written: written}, false},
		"blank":                     {memoryChange{current: "# Memory\n"}, false},
		"a heading that is a note":  {memoryChange{current: "# They prefer tea"}, true},
		"deleted with notes":        {memoryChange{current: "Be brief.\nBe kind.\nTea.", written: written}, true},
		"overwritten with notes":    {memoryChange{current: "Tea.", written: written, next: "Coffee."}, true},
		"shortened and put back":    {memoryChange{current: "Be brief.", written: written, next: "Be brief.\nBe kind."}, true},
		"new text keeps every note": {memoryChange{current: "Tea.\n", written: written, next: "Tea.\r\nNo milk."}, false},
	}
	for name, c := range cases {
		if got := c.change.discardsNotes(); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestMemoryPlanStopsUnlessForcedOrOnlyRead(t *testing.T) {
	cases := []struct {
		variable   string
		reportOnly bool
		stops      bool
		says       string
	}{
		{"", false, true, "ENVAI_FORCE_DESTROY=" + someWorkspace},
		{otherWorkspace, false, true, "ENVAI_FORCE_DESTROY=" + someWorkspace},
		{"true", false, true, `"true" is not one`},
		{otherWorkspace + ", " + strings.ToLower(someWorkspace) + "\r\n", false, false, "the apply discards it"},
		{"", true, false, "did not write"},
	}
	for _, c := range cases {
		t.Setenv(forceDestroyVariable, c.variable)
		var diags diag.Diagnostics
		memoryChange{workspaceID: someWorkspace, current: "Tea."}.checkPlan(&session.Session{ReportOnly: c.reportOnly}, &diags)
		if len(diags) != 1 || diags.HasError() != c.stops || !strings.Contains(diags[0].Detail(), c.says) {
			t.Errorf("%+v: got %v", c, diags)
		}
	}
}
