"""What is known of the τ domains' tools."""

from benchmarks.trajectory import Step

NO_TOOLS = "The file does not hold the tools' definitions."
NO_TASK = "The file does not hold the task, so the simulated user's instructions are not shown."
NO_CONVERSATION = "The file holds no conversation for this attempt."

_WRITES_BY_DOMAIN = {
    "airline": "book_reservation cancel_reservation send_certificate update_reservation_baggages "
    "update_reservation_flights update_reservation_passengers",
    "retail": "cancel_pending_order exchange_delivered_order_items modify_pending_order_address "
    "modify_pending_order_items modify_pending_order_payment modify_user_address return_delivered_order_items",
    "telecom": "disable_roaming enable_roaming refuel_data resume_line send_payment_request suspend_line "
    "connect_vpn disconnect_vpn grant_app_permission make_payment reboot_device reseat_sim_card reset_apn_settings "
    "set_apn_settings set_network_mode_preference toggle_airplane_mode toggle_data toggle_data_saver_mode "
    "toggle_roaming toggle_wifi toggle_wifi_calling",
    "banking_knowledge": "apply_for_credit_card call_discoverable_agent_tool call_discoverable_user_tool "
    "change_user_email give_discoverable_user_tool log_verification request_human_agent_transfer submit_referral "
    "submit_transaction unlock_discoverable_agent_tool",
    "mock": "create_task dismiss_notification update_task_status",
}
WRITES = frozenset(name for names in _WRITES_BY_DOMAIN.values() for name in names.split())
"""The tools that the harness declares to change state. No name is a write in one domain and a read in another."""


def mark_calls(steps: list[Step]) -> list[Step]:
    for step in steps:
        if step.kind == "call":
            step.writes = step.name in WRITES
            # Published files may have the error flag stripped, and the original harness has none.
            step.failed = step.failed or (step.result or "").startswith(("Error:", "Unknown action "))
    return steps
