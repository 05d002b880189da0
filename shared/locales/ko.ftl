# Korean. Translated by a language model, and not yet reviewed by a native speaker.

## Numbers, money and times

decimal-mark = .
group-mark = ,
money = { $currency ->
    [KRW] { $amount }원
    [USD] US${ $amount }
    [EUR] €{ $amount }
    [GBP] £{ $amount }
    [JPY] JP¥{ $amount }
    [CNY] CN¥{ $amount }
   *[other] { $currency } { $amount }
}
time = { $year }년 { $month }월 { $day }일 { $clock } ({ $zone })
days = { $count }일

## A record: each standing has a headline and a text

waiting = 대기 중입니다
waiting-text = 순서가 저장되었습니다. 결과는 이 페이지에 자동으로 표시됩니다.
rejected = 아쉽지만 이번에는 어렵습니다
rejected-subject = 주문이 완료되지 않았습니다
to-pay = 주문이 확정되었습니다
to-pay-text = 고객님을 위해 상품을 확보해 두었습니다.
to-pay-by = { $time }까지 결제하시면 구매가 완료됩니다.
confirmed = 주문이 확정되었습니다
confirmed-text = 상품이 확보되었습니다. 결제하실 금액은 없습니다.
paid = 결제가 완료되었습니다
paid-text = 감사합니다. 더 하실 일은 없습니다.
refunded = 주문이 환불되었습니다
refunded-text = 상점에서 결제 금액을 환불했습니다.
cancelled = 주문이 취소되었습니다
cancelled-text = 확보된 상품과 결제하실 금액이 없습니다.
order-expired = 주문이 만료되었습니다
order-expired-text = 기한 내에 결제되지 않아 상품 확보가 해제되었습니다.
held = 상품이 예약되었습니다
held-text = { $time }까지 장바구니에 보관됩니다.
hold-expired = 예약이 만료되었습니다
hold-expired-text = 상품이 더 이상 장바구니에 없습니다.
released = 예약이 해제되었습니다
released-text = 상품이 다시 판매됩니다.
ordered = 예약이 주문으로 전환되었습니다
ordered-text = 주문 상태는 주문 페이지에서 확인하실 수 있습니다.
coupon = 쿠폰이 발급되었습니다
coupon-text = 결제할 때 이 코드를 입력하세요.
coupon-subject = 쿠폰 발급: { $campaign }
coupon-used = 이미 사용한 쿠폰입니다
coupon-used-text = { $time }에 사용되었습니다.
coupon-lapsed = 쿠폰이 만료되었습니다
coupon-lapsed-text = 이 코드는 더 이상 사용할 수 없습니다.
revoked = 쿠폰이 회수되었습니다
revoked-text = 이 코드는 더 이상 사용할 수 없습니다.

## Why a request lost

refusal-sold-out = 남은 수량이 부족합니다.
refusal-limit-reached = 1인당 구매 한도를 초과했습니다.
refusal-not-started = 아직 시작되지 않았습니다.
refusal-ended = 이미 종료되었습니다.
refusal-inactive = 현재 일시 중지되었습니다.
refusal-already-claimed = 이미 이 쿠폰을 받으셨습니다.
refusal-invitation-invalid = 이미 사용했거나 만료된 초대입니다.
refusal-coupon-invalid = 이미 사용했거나 만료되었거나 이 주문에 쓸 수 없는 쿠폰입니다.
refusal-hold-invalid = 예약이 만료되었거나 이미 사용되었습니다.
refusal-customer-blocked = 이 계정으로는 주문하거나 쿠폰을 받을 수 없습니다. 상점에 문의해 주세요.
refusal-unknown-sku = 해당 상품이 없습니다.
refusal-internal-error = 시스템에 문제가 발생했습니다. 예약된 상품은 없습니다.

## Facts

item = { $name } × { $quantity }
discount = 쿠폰 할인
total = 합계
order-number = 주문 번호
campaign = 이벤트
percent-off = { $percent }% 할인
amount-off = { $money } 할인
applies-to = 적용 상품
names-and-more = { $names } 외 { $count }개
valid-until = 사용 기한
claim-from = 발급 시작
claim-until = 발급 마감
time-to-pay = 결제까지 남은 시간
time-to-check-out = 주문까지 남은 시간
time-to-start = 시작까지

## Invitations

invited = 고객님을 초대합니다
invited-subject = 초대합니다: { $campaign }
invited-text = 선착순으로 쿠폰 1장을 받으실 수 있습니다. 이 링크는 고객님 전용입니다.
obstacle-withdrawn = 철회된 초대입니다.
obstacle-expired = 초대가 만료되었습니다.
obstacle-sold-out = 쿠폰이 모두 소진되었습니다.
claim-unsure = 쿠폰 발급을 마치지 못했습니다. 버튼을 다시 눌러 주세요.
unsubscribe = 초대 메일 수신 거부
unsubscribe-text = 앞으로 초대 메일을 보내지 않습니다. 주문과 쿠폰에 관한 메일은 계속 발송됩니다.
unsubscribed = 수신 거부가 완료되었습니다

## Buttons and links

claim = 쿠폰 받기
see-invitation = 쿠폰 받으러 가기
see-order = 주문 확인하기
see-coupon = 쿠폰 확인하기
copy = 복사
copied = 복사됨
continue = 상점에서 계속하기
continue-soon = 잠시 후 상점으로 이동합니다.
back = 상점으로 돌아가기

## Trouble

offline = 연결이 끊겨 최신 내용이 아닐 수 있습니다. 다시 연결하는 중…
busy = 잠시만 기다려 주세요
busy-text = 접속자가 많습니다. 자동으로 다시 시도합니다.
bad-link = 사용할 수 없는 링크입니다
bad-link-broken = 링크의 일부가 빠졌거나 바뀌었습니다. 전체 링크를 열어 주세요.
bad-link-expired = 링크가 만료되었습니다. 상점에서 새 링크를 받으실 수 있습니다.
