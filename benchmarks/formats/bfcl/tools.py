"""What is known of BFCL's simulated services."""

DOC_FILES = {
    "gorilla_file_system.json": "GorillaFileSystem",
    "math_api.json": "MathAPI",
    "message_api.json": "MessageAPI",
    "posting_api.json": "TwitterAPI",
    "ticket_api.json": "TicketAPI",
    "trading_bot.json": "TradingBot",
    "travel_booking.json": "TravelAPI",
    "vehicle_control.json": "VehicleControlAPI",
    "web_search.json": "WebSearchAPI",
    "memory_kv.json": "memory_kv",
    "memory_vector.json": "memory_vector",
    "memory_rec_sum.json": "memory_rec_sum",
}
"""The service that each file describes. The memory service has one form for each category."""

_WRITES_BY_SERVICE = {
    "files": "cp echo mkdir mv rm rmdir touch",
    "messages": "add_contact delete_message message_login send_message",
    "posts": "authenticate_twitter comment follow_user mention post_tweet retweet unfollow_user",
    "tickets": "close_ticket create_ticket edit_ticket logout resolve_ticket ticket_login",
    "trading": "add_to_watchlist cancel_order fund_account make_transaction place_order remove_stock_from_watchlist "
    "trading_login trading_logout update_market_status update_stock_price withdraw_funds",
    "travel": "authenticate_travel book_flight cancel_booking purchase_insurance register_credit_card set_budget_limit",
    "vehicle": "activateParkingBrake adjustClimateControl fillFuelTank lockDoors pressBrakePedal releaseBrakePedal "
    "setCruiseControl setHeadlights set_navigation startEngine",
    "memory": "archival_memory_add archival_memory_clear archival_memory_remove archival_memory_replace "
    "archival_memory_update core_memory_add core_memory_clear core_memory_remove core_memory_replace "
    "core_memory_update memory_append memory_clear memory_replace memory_update",
}
WRITES = frozenset(name for names in _WRITES_BY_SERVICE.values() for name in names.split())
"""The tools that can change the state that BFCL compares, which leaves out the working directory."""
