<note>This is no model.</note>
