package code

import (
	"strings"
	"testing"
)

const contracts = `
-- .gitmodules --
[submodule "lib/oz"]
	path = lib/oz
	url = https://example.com/oz
-- remappings.txt --
@oz/=lib/oz/contracts/
-- foundry.toml --
[profile.default]
src = "src"
remappings = ["auth/=deps/new"]
-- deps/new/Owned.sol --
contract Owned {
    address owner;
    modifier onlyOwner { _; }
    function hook() internal virtual {}
}
-- deps/old/Owned.sol --
contract Owned {
    modifier onlyOwner { _; }
}
-- src/IVault.sol --
interface IVault {
    /// @notice Takes everything.
    function take() external;
    /// @notice Takes an amount.
    function take(uint amount) external;
}
-- src/Vault.sol --
import "auth/Owned.sol";
import {IVault} from "./IVault.sol";
import "@oz/token/ERC20.sol";
import "./Gone.sol";
import "solady/Math.sol";

contract Vault is IVault, Owned {
    mapping(address => Account) accounts;

    /// @inheritdoc IVault
    /// @dev Rounds down.
    function take(uint amount) external onlyOwner {
        uint rest = amount;
        accounts[owner].balance -= amount;
        hook();
    }

    function hook() internal override {
        delete accounts[owner];
        super.hook();
    }
}
`

func TestSolidity(t *testing.T) {
	x := build(t, open(t, write(t, contracts)), Options{})
	take, hook := x.Definitions("Vault.take")[0], x.Definitions("Vault.hook")[0]
	docs := x.DocComments()
	for _, c := range []struct{ name, got, want string }{
		{"the modifier that is imported, and the override", places(x.all(x.CalleeIDs(take.ID))), "deps/new/Owned.sol:3 src/Vault.sol:18"},
		{"super", places(x.all(x.CalleeIDs(hook.ID))), "deps/new/Owned.sol:4"},
		{"an inherited name", names(x.Definitions("Vault.owner")), "Owned.owner"},
		{"users of a modifier", sites(x.Callers("onlyOwner")), "Vault.take:12"},
		{"writers of state", sites(x.Writers("accounts")), "Vault.take:14 Vault.hook:19"},
		{"state, inherited too", strings.Join(x.Fields(take.ID), " "), "accounts balance owner"},
		{"inheritdoc of an overload", docs[len(docs)-1].Text, "@notice Takes an amount.\n@dev Rounds down."},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, c.got, c.want)
		}
	}

	warnings := x.Warnings()
	causes := []string{"lib/oz/ is left out: a submodule", "solady is not in the target", "src/Gone.sol is not in the target"}
	if len(warnings) != len(causes) {
		t.Fatalf("got %q", warnings)
	}
	for i, cause := range causes {
		if !strings.Contains(warnings[i], cause) {
			t.Errorf("%q does not say %q", warnings[i], cause)
		}
	}
}
