# What customers read on pages and in mails. Every other file here must have the same messages.

## Numbers, money and times

decimal-mark = .
group-mark = ,
money = { $currency ->
    [USD] ${ $amount }
    [EUR] €{ $amount }
    [GBP] £{ $amount }
    [JPY] ¥{ $amount }
    [KRW] ₩{ $amount }
    [CNY] CN¥{ $amount }
   *[other] { $currency } { $amount }
}
time = { $day } { $month ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] May
    [6] Jun
    [7] Jul
    [8] Aug
    [9] Sep
    [10] Oct
    [11] Nov
   *[12] Dec
} { $year }, { $clock } ({ $zone })
days = { $count ->
    [one] { $count } day
   *[other] { $count } days
}

## A record: each standing has a headline and a text

waiting = You are in line
waiting-text = Your place is saved. This page will show the result by itself.
rejected = Sorry, not this time
rejected-subject = Your order did not go through
to-pay = Your order is confirmed
to-pay-text = The items have been set aside for you.
to-pay-by = The items are yours if you pay by { $time }.
confirmed = Your order is confirmed
confirmed-text = The items are yours. There is nothing to pay.
paid = Your order is paid
paid-text = Thank you. There is nothing more to do.
refunded = Your order was refunded
refunded-text = The shop has returned your payment.
cancelled = Your order was cancelled
cancelled-text = Nothing is set aside for you, and nothing is owed.
order-expired = Your order has expired
order-expired-text = It was not paid in time, so the items are no longer set aside.
held = Reserved for you
held-text = The items are in your cart until { $time }.
hold-expired = Your reservation has expired
hold-expired-text = The items are no longer in your cart.
released = Your reservation was released
released-text = The items are on sale again.
ordered = Your reservation became an order
ordered-text = Your order's own page says how it stands.
coupon = The coupon is yours
coupon-text = Enter this code when you pay.
coupon-subject = Your coupon: { $campaign }
coupon-used = This coupon has been used
coupon-used-text = It was used on { $time }.
coupon-lapsed = This coupon has expired
coupon-lapsed-text = Its code no longer works.
revoked = This coupon was withdrawn
revoked-text = Its code no longer works.

## Why a request lost

refusal-sold-out = There is not enough left.
refusal-limit-reached = That is more than one customer may have.
refusal-not-started = This has not started yet.
refusal-ended = This has ended.
refusal-inactive = This is not on offer at the moment.
refusal-already-claimed = You have already claimed this coupon.
refusal-invitation-invalid = The invitation has been used or has expired.
refusal-coupon-invalid = The coupon is used, expired or not valid for this purchase.
refusal-hold-invalid = A reservation has expired or has already been used.
refusal-customer-blocked = This account cannot order or claim. Please contact the shop.
refusal-unknown-sku = There is no such product.
refusal-internal-error = Something went wrong on our side. Nothing was reserved.

## Facts

item = { $name } × { $quantity }
discount = Coupon
total = Total
order-number = Order number
campaign = Offer
percent-off = { $percent }% off
amount-off = { $money } off
applies-to = Applies to
names-and-more = { $names } and { $count } more
valid-until = Valid until
claim-from = Claim from
claim-until = Claim until
time-to-pay = Time left to pay
time-to-check-out = Time left to check out
time-to-start = Starts in

## Invitations

invited = You are invited
invited-subject = You are invited: { $campaign }
invited-text = You can claim one coupon, while they last. This link is yours alone.
obstacle-withdrawn = This invitation has been withdrawn.
obstacle-expired = This invitation has expired.
obstacle-sold-out = All the coupons have been claimed.
claim-unsure = We could not finish your claim. Please press the button again.
unsubscribe = Unsubscribe from invitations
unsubscribe-text = You will get no more invitations by mail. Mails about your own orders and coupons will still come.
unsubscribed = You are unsubscribed

## Buttons and links

claim = Claim my coupon
see-invitation = Claim your coupon
see-order = See your order
see-coupon = See your coupon
copy = Copy
copied = Copied
continue = Continue to the shop
continue-soon = You will be taken there in a few seconds.
back = Back to the shop

## Trouble

offline = The connection is lost, so this page may be out of date. Trying again…
busy = One moment, please
busy-text = We are very busy. This page will try again by itself.
bad-link = This link does not work
bad-link-broken = Part of it is missing or has been changed. Please open the whole link.
bad-link-expired = It has expired. The shop can give you a new one.
