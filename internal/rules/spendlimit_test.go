package rules

import (
	"math/big"
	"testing"
	"time"
)

func TestCheckAmount(t *testing.T) {
	for amount, valid := range map[string]bool{
		"0": true, "0.1": true, "999999999999999999.999999999999": true, "1.50000000000000000": true,
		"": false, "-1": false, "1e3": false, "1,50": false, "1 000": false, "1\n": false, "€5": false,
		"1000000000000000000": false, "0.0000000000001": false,
	} {
		if err := CheckAmount(amount); (err == nil) != valid {
			t.Errorf("%q: %v", amount, err)
		}
	}
}

func FuzzCanonicalAmount(f *testing.F) {
	for _, seed := range []string{"0", "100", "010.0100", "5.", "0.000"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, amount string) {
		if CheckAmount(amount) != nil {
			return
		}
		canonical := CanonicalAmount(amount)
		want, _ := new(big.Rat).SetString(amount)
		if got, ok := new(big.Rat).SetString(canonical); !ok || got.Cmp(want) != 0 || CanonicalAmount(want.FloatString(MaxAmountDecimals)) != canonical {
			t.Errorf("%q became %q", amount, canonical)
		}
	})
}

func TestAnchorsSurviveAClockChange(t *testing.T) {
	rome, err := LoadTimezone("Europe/Rome")
	if err != nil {
		t.Fatal(err)
	}
	for hour := range 4 { // 02:00:30 happens twice on this night.
		want := time.Date(2026, 10, 24, 23+hour, 0, 30, 0, time.UTC).In(rome)
		if got, err := ParseAnchor(FormatAnchor(want), rome); err != nil || !got.Equal(want) {
			t.Errorf("%v came back as %v, %v", want, got, err)
		}
	}
}
