package envaiclient

import (
	"context"
	"slices"
)

// Capabilities lists what the gateway supports. Newer servers may add values to these lists.
type Capabilities struct {
	ProtocolVersion           int64    `json:"protocol_version"`
	ContractVersion           int64    `json:"contract_version"`
	SupportedContractVersions []int64  `json:"supported_contract_versions"`
	LegacyV2Mode              string   `json:"legacy_v2_mode"`
	Families                  []string `json:"families"`
	EventTypes                []string `json:"event_types"`
	ToolKinds                 []string `json:"tool_kinds"`
	Features                  []string `json:"features"`
}

func (c Capabilities) hasRequiredFields() bool { return c.ProtocolVersion != 0 }

// Capabilities asks the gateway what it supports.
func (c *Client) Capabilities(ctx context.Context) (Capabilities, error) {
	return callForUnwrapped[Capabilities](ctx, c, c.call("getCapabilities", "GET /atp/v3/capabilities").withContractVersion())
}

// requireFeature fails unless the gateway advertises flag. The capabilities are cached.
func (c *Client) requireFeature(ctx context.Context, flag, feature string) error {
	if c.features.Load() == nil {
		capabilities, err := c.Capabilities(ctx)
		if err != nil {
			return prerequisiteError("checking that the server supports "+feature, err)
		}
		c.features.Store(&capabilities.Features)
	}
	if !slices.Contains(*c.features.Load(), flag) {
		return &unsupportedError{feature, "its capabilities do not list " + flag}
	}
	return nil
}

// Health is the server's answer to a liveness check. Any field may be empty.
type Health struct {
	Status    string `json:"status"`
	Timestamp string `json:"timestamp"`
	App       string `json:"app"`
	Env       string `json:"env"`
}

func (Health) hasRequiredFields() bool { return true }

// Health checks that the server is up. It sends no credential.
func (c *Client) Health(ctx context.Context) (Health, error) {
	return callForObject[Health](ctx, c, c.call("healthCheck", "GET /up").as(noCredential))
}
