package record

import (
	"math/rand"
	"reflect"
	"strconv"
	"testing"
)

func TestALedgerHoldsTheLastRecordsOfEachKey(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	ledger, want := Ledger{}, map[string][]Property{}
	for range 200 {
		var records Records
		added := map[string][]Property{}
		for range random.Intn(8) {
			property := Property{ID: strconv.Itoa(random.Int()), Key: strconv.Itoa(random.Intn(5))}
			records.Properties = append(records.Properties, property)
			added[property.Key] = append(added[property.Key], property)
			want[property.Key] = added[property.Key]
		}
		before := Records{Properties: append([]Property(nil), records.Properties...)}
		ledger.Add(records)
		if !reflect.DeepEqual(records, before) {
			t.Fatal("Add changed its argument")
		}
		for key, properties := range want {
			if !reflect.DeepEqual(ledger[key].Properties, properties) {
				t.Fatalf("key %s holds %v, want %v", key, ledger[key].Properties, properties)
			}
		}
	}
}
