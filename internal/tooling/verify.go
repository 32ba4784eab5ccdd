package tooling

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/gowebpki/jcs"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
)

const keyCacheLifetime = 5 * time.Minute

// verifier checks tool requests against the server's published keys. It is safe for concurrent use.
type verifier struct {
	fetchKeys func(context.Context) (envaiclient.JWKS, error)

	mu      sync.Mutex // held while fetching, so that concurrent turns share one request
	keys    envaiclient.JWKS
	fetched time.Time
}

// verify returns the canonical arguments, which are what was signed and so what a tool gets.
func (v *verifier) verify(ctx context.Context, request *atp.ToolRequest) ([]byte, error) {
	if request.Signature.Alg != "EdDSA" {
		return nil, fmt.Errorf("the signature's algorithm is %.40q, not EdDSA", request.Signature.Alg)
	}
	signature, err := base64.RawURLEncoding.Strict().DecodeString(request.Signature.Sig)
	if err != nil || len(signature) != ed25519.SignatureSize {
		return nil, errors.New("the signature is not 64 bytes of unpadded base64url")
	}
	arguments, err := jcs.Transform(request.Args)
	if err != nil {
		return nil, fmt.Errorf("the arguments have no canonical form: %w", err)
	}
	signed := slices.Concat([]byte(request.CallID+"\n"+request.ToolName+"\n"), arguments)

	v.mu.Lock()
	defer v.mu.Unlock()
	if time.Since(v.fetched) < keyCacheLifetime && v.check(request.Signature.KeyID, signed, signature) == nil {
		return arguments, nil
	}
	// The keys may have rotated since they were cached.
	keys, err := v.fetchKeys(ctx)
	if err != nil {
		return nil, fmt.Errorf("the signature cannot be checked: %w", err)
	}
	v.keys, v.fetched = keys, time.Now()
	if err := v.check(request.Signature.KeyID, signed, signature); err != nil {
		return nil, err
	}
	return arguments, nil
}

func (v *verifier) check(keyID string, signed, signature []byte) error {
	key, err := v.keys.PublicKey(keyID)
	if err == nil && !ed25519.Verify(key, signed, signature) {
		return errors.New("the signature does not match the request")
	}
	return err
}
