# Turkish. Translated by a language model, and not yet reviewed by a native speaker.

## Numbers, money and times

decimal-mark = ,
group-mark = .
money = { $currency ->
    [TRY] ₺{ $amount }
    [USD] ${ $amount }
    [EUR] €{ $amount }
    [GBP] £{ $amount }
    [JPY] ¥{ $amount }
    [KRW] ₩{ $amount }
   *[other] { $amount } { $currency }
}
time = { $day } { $month ->
    [1] Oca
    [2] Şub
    [3] Mar
    [4] Nis
    [5] May
    [6] Haz
    [7] Tem
    [8] Ağu
    [9] Eyl
    [10] Eki
    [11] Kas
   *[12] Ara
} { $year } { $clock } ({ $zone })
days-and-hours = { $days } { $count } saat
days = { $count } gün

## A record: each standing has a headline and a text

waiting = Sıradasınız
waiting-text = Yeriniz ayrıldı. Sonuç bu sayfada kendiliğinden görünecek.
rejected = Üzgünüz, bu sefer olmadı
rejected-subject = Siparişiniz tamamlanamadı
to-pay = Siparişiniz onaylandı
to-pay-text = Ürünler sizin için ayrıldı.
to-pay-by = { $time } tarihine kadar öderseniz ürünler sizin.
confirmed = Siparişiniz onaylandı
confirmed-text = Ürünler sizin. Ödenecek bir tutar yok.
confirmed-rest-text = İade edilmeyen ürünler sizin. Ödenecek bir tutar yok.
paid = Ödemeniz alındı
paid-text = Teşekkür ederiz. Yapmanız gereken başka bir şey yok.
refunded = Siparişiniz iade edildi
refunded-text = Mağaza ödemenizi iade etti.
exchanged = Siparişiniz değiştirildi
exchanged-text = Mağaza bu ürünleri değiştirdi. Yerine alacağınız ürünler yeni siparişinizde.
exchange-text = Bu ürünleri önceki bir siparişinizdeki ürünlerin yerine alıyorsunuz. Ödenecek bir tutar yok.
cancelled = Siparişiniz iptal edildi
cancelled-text = Sizin için ayrılmış bir ürün ve ödenecek bir tutar yok.
cancel-order = Siparişi iptal et
cancel-warning = Bu işlem geri alınamaz. Ürünler yeniden satışa çıkar; kupon kullandıysanız kuponunuz geri verilir.
cancel-refused = Bu sipariş buradan iptal edilemez. Lütfen mağazayla iletişime geçin.
order-expired = Siparişinizin süresi doldu
order-expired-text = Ödeme zamanında yapılmadığı için ürünler artık ayrılmış değil.
held = Sizin için ayrıldı
held-text = Ürünler { $time } tarihine kadar sepetinizde.
hold-expired = Rezervasyonunuzun süresi doldu
hold-expired-text = Ürünler artık sepetinizde değil.
released = Rezervasyonunuz kaldırıldı
released-text = Ürünler yeniden satışta.
ordered = Rezervasyonunuz siparişe dönüştü
ordered-text = Siparişinizin durumunu kendi sayfasında görebilirsiniz.
coupon = Kupon sizin
coupon-text = Ödeme sırasında bu kodu girin.
coupon-subject = Kuponunuz: { $campaign }
coupon-used = Bu kupon kullanıldı
coupon-used-text = { $time } tarihinde kullanıldı.
coupon-lapsed = Bu kuponun süresi doldu
coupon-lapsed-text = Kod artık geçerli değil.
revoked = Bu kupon geri alındı
revoked-text = Kod artık geçerli değil.

## Why a request lost

refusal-sold-out = Yeterli ürün kalmadı.
refusal-limit-reached = Bu, bir müşterinin alabileceğinden fazla.
refusal-not-started = Henüz başlamadı.
refusal-ended = Sona erdi.
refusal-inactive = Şu anda sunulmuyor.
refusal-already-claimed = Bu kuponu zaten aldınız.
refusal-invitation-invalid = Davet kullanılmış ya da süresi dolmuş.
refusal-coupon-invalid = Kupon kullanılmış, süresi dolmuş ya da bu alışveriş için geçerli değil.
refusal-hold-invalid = Bir rezervasyonun süresi dolmuş ya da zaten kullanılmış.
refusal-customer-blocked = Bu hesapla sipariş verilemez ve kupon alınamaz. Lütfen mağazayla iletişime geçin.
refusal-unknown-sku = Böyle bir ürün yok.
refusal-internal-error = Bizim tarafımızda bir sorun oluştu. Hiçbir ürün ayrılmadı.

## Facts

item = { $name } × { $quantity }
item-partly-refunded = { $item } ({ $units } adedi iade edildi)
item-exchanged = { $item } ({ $units } adedi değiştirildi)
discount = Kupon
total = Toplam
refunded-amount = İade edilen
exchanged-amount = Değişime aktarılan
order-number = Sipariş numarası
campaign = Kampanya
percent-off = %{ $percent } indirim
amount-off = { $money } indirim
applies-to = Geçerli ürünler
names-and-more = { $names } ve { $count } ürün daha
min-subtotal = En az sepet tutarı
max-amount = En fazla indirim
valid-until = Son kullanma
claim-from = Başlangıç
claim-until = Son tarih
time-to-pay = Ödeme için kalan süre
time-to-check-out = Sipariş için kalan süre
time-to-start = Başlamasına kalan

## Invitations

invited = Davetlisiniz
invited-subject = Davetlisiniz: { $campaign }
invited-text = Kuponlar tükenene kadar bir kupon alabilirsiniz. Bu bağlantı yalnızca size özeldir.
obstacle-withdrawn = Bu davet geri çekildi.
obstacle-expired = Bu davetin süresi doldu.
obstacle-sold-out = Tüm kuponlar tükendi.
codes-not-ready = Kuponlar henüz hazır değil. Lütfen daha sonra tekrar deneyin.
claim-unsure = İşleminizi tamamlayamadık. Lütfen düğmeye yeniden basın.
unsubscribe = Davet e-postalarından çık
unsubscribe-text = Size artık e-postayla davet gönderilmez. Siparişleriniz ve kuponlarınızla ilgili e-postalar gelmeye devam eder.
unsubscribed = Abonelikten çıktınız

## Entries

entry-subject = { $drop }: { $news }
drop = Özel satış
entered = Katılımınız alındı
entered-text = Katılımlar kapandı, sırada çekiliş var. Yeriniz bu sayfada kendiliğinden görünecek.
entered-before-draw = Çekilişe katılım için son an: { $time }. O zamana kadar katılan herkesin şansı eşit.
entered-late = Çekilişe katılanların arkasındasınız. Çekiliş yapılınca yeriniz bu sayfada görünecek.
time-to-draw = Çekilişe kalan süre
in-line = Sıranızı bekliyorsunuz
in-line-text = Sıranız gelince bu sayfada kendiliğinden görünecek.
ahead = { $count ->
    [0] Önünüzde bekleyen yok. Size uyan ilk ürün sizin.
   *[other] Önünüzde en fazla { $number } kişi bekliyor. Ödenmeyen ürünler sıraya geri döner.
}
units-left = { $left } adet kaldı
units-left-and-held = { $left } adet kaldı, { $held } adet başkalarına ayrıldı
rank = Çekilişteki sıranız
offered = Sıra sizde
offered-text = Ürünleriniz ayrıldı.
offered-until = Bunlar size ayrıldı. Son an: { $time }. O zamana kadar sipariş vermezseniz sıradakine geçer. Bu sırada bu hizmet kesilirse, o süre size geri verilir. Süreyi iki kez kaçırırsanız bu satıştan başka ürün alamazsınız.
offer-taken = Siparişinizi verdiniz
offer-taken-text = Durumu, siparişinizin kendi sayfasında görebilirsiniz.
offer-lapsed = Alım hakkınızın süresi doldu
offer-lapsed-text = Zamanında sipariş verilmediği için ürünler artık ayrılmış değil.
time-is-up = Süre doldu. Zamanında sipariş verdiyseniz siparişiniz geçerlidir ve bu sayfada görünecektir.
left = Sıradan çıktınız
left-text = Size ayrılmış ürün ve borcunuz yok.
lost = Üzgünüz, bu kez sıra gelmedi
lost-text = Satış, sıranız gelmeden sona erdi. Borcunuz yok.
refusal-already-entered = Bu satışa zaten katıldınız.
refusal-called-off = Mağaza bu satışı iptal etti.
refusal-disqualified = Mağaza sizi bu satışın dışında bıraktı. Bir yanlışlık olduğunu düşünüyorsanız lütfen mağazaya başvurun.
refusal-too-many-strikes = Bu satışta süresi dolan veya vazgeçtiğiniz çok fazla rezervasyon olduğu için artık ürün alamazsınız.
ended-because = { $reason } Sizin için ayrılmış bir ürün ve ödemeniz gereken bir tutar yok.
lost-because = { $reason } Bu katılımla ayrılmış bir ürün ya da ödenecek bir tutar yok.
line-paused = Mağaza bu satışı duraklattı. Sıradaki yeriniz korunuyor.
message = Mağazadan bir mesaj
message-text = Mağaza bu satışa katılanlara bir mesaj gönderdi.
message-of = Mağazadan, { $time }
postponed = Başlangıç ertelendi
postponed-text = Satışın yeni başlangıcı: { $time }. Katılımınız geçerli, bir şey yapmanız gerekmiyor.
drawn = Çekiliş yapıldı
drawn-text = Henüz alım hakkınız yok; sıradaki yeriniz korunuyor. Sıranız gelirse size yeniden yazacağız.
check-out = Sipariş ver
leave = Sıradan çık
leave-offer = Alım hakkından vazgeç
leave-warning = Bu işlem geri alınamaz. Çekilişten sonra yeni bir katılım sıranın sonuna geçer.
leave-confirm = Evet, vazgeçiyorum
leave-changed = Katılımınızın durumu az önce değişti, bu yüzden hiçbir şeyden vazgeçilmedi.
see-entry = Katılımınızı görün
see-draw = Çekiliş nasıl işler ve nasıl doğrulanır

## The public page of a draw

draw = Çekiliş
draw-open = Çekilişe katılım için son an: { $time }.
draw-closed = Katılım listesi kapandı, çekiliş yapılıyor.
draw-awaits-value = Katılım listesi kapandı. Çekiliş, herkese açık değerini bekliyor.
draw-drawn = Çekiliş yapıldı. Burada, kendi cihazınızda yeniden hesaplayabilirsiniz.
draw-how = Nasıl işler
draw-step-secret = Satış oluşturulurken gizli bir sayı seçildi ve parmak izi yayımlandı. Bu sayı fark edilmeden değiştirilemez.
draw-step-list = Başlangıçta katılım listesi kapanır ve kendi parmak iziyle yayımlanır. Erken katılmak bir şey değiştirmez.
draw-step-value = Ardından aşağıdaki kamuya açık kaynak, liste açıkken kimsenin bilemeyeceği bir değer yayımlar.
draw-step-order = Gizli sayı açıklanır ve hepsi tek bir tohumda karıştırılır. Tohum her katılıma bir numara verir; en küçüğü ilk sırayı alır.
draw-trust = Bu çekilişin kamuya açık bir kaynağı yok; gizli sayıyı görebilenlerin onu kullanmadığına güvenmeniz gerekir.
draw-accounts = Çekiliş, bir kişinin birden çok hesabı olup olmadığını anlayamaz.
draw-your-entry = Sırasını görmek için katılım kimliğiniz
draw-check = Çekilişi yeniden hesapla
draw-checking = Hesaplanıyor…
draw-right = Gizli sayı, liste ve tohum birbirini tutuyor; liste sıralı ve hiçbir kimlik iki kez geçmiyor.
draw-wrong = Yayımlanan değerler uyuşmuyor. Lütfen mağazaya bildirin.
draw-unlisted = Bu kimlik yayımlanan listede yok. Başlangıçtan önce katıldıysanız ve ayrılmadıysanız lütfen mağazaya bildirin.
draw-abandoned = Bu satış sona erdi ya da iptal edildi ve çekilişi yapılmadı.
draw-your-rank = Size bildirilen sıra (isteğe bağlı)
draw-your-commitment = Katılımınızda görünen parmak izi (isteğe bağlı)
draw-odd-value = Değerler tutuyor, ancak açık değerde 0-9 ve a-z dışında karakterler var. Değeri giren kişi çekilişi yönlendirmek için farklı yazımlar denemiş olabilir.
draw-other-commitment = Katılımınızdaki parmak izi bu çekilişinkinden farklı. Tamamını kopyaladığınızdan emin olun, sonra mağazaya bildirin.
draw-no-id = Bu bir katılım kimliği değil. Kimlik 26 harf ve rakamdan oluşur.
draw-same-rank = Size bildirilen sıra, çekilişin verdiği sırayla aynı.
draw-other-rank = Size bildirilen sıra, çekilişin verdiği sıradan farklı. Lütfen mağazaya bildirin.
draw-closed-at = Listenin kapandığı an
draw-cannot-check = Çekiliş yeniden hesaplanamadı. Bunun için JavaScript, güvenli bağlantı ve liste gerekir.
draw-commitment = Gizli sayının parmak izi
draw-source = Kamuya açık kaynak
draw-entries = Katılım sayısı
draw-entries-hash = Listenin parmak izi
draw-value = Herkese açık değer
draw-secret = Gizli sayı
draw-seed = Tohum
draw-list = Katılım listesi

## Buttons and links

claim = Kuponumu al
see-invitation = Kuponunuzu alın
see-order = Siparişinizi görün
see-hold = Rezervasyonunuzu görün
see-coupon = Kuponunuzu görün
copy = Kopyala
copied = Kopyalandı
where-to-pay = Ödeme yapmak için sipariş verdiğiniz mağazaya dönün.
where-to-check-out = Sipariş vermek için mağazaya dönün ve aynı hesapla giriş yapın.
continue = Mağazada devam et
continue-soon = Birkaç saniye içinde yönlendirileceksiniz.
back = Mağazaya dön

## Trouble

offline = Bağlantı koptu; bu sayfa güncel olmayabilir. Yeniden deneniyor…
busy = Bir dakika lütfen
busy-text = Şu anda çok yoğunuz. Bu sayfa kendiliğinden yeniden deneyecek.
bad-link = Bu bağlantı çalışmıyor
bad-link-address-changed = Bu bağlantı, mağazanın artık kullanmadığı bir e-posta adresine gönderilmiş.
    Yeni adresinize gelen bir e-postadaki bağlantıyı açın ya da mağazadan yeni bir bağlantı isteyin.
bad-link-broken = Bağlantının bir kısmı eksik ya da değişmiş. Lütfen bağlantının tamamını açın.
bad-link-expired = Süresi dolmuş. Mağaza size yenisini verebilir.

## What imports understand in a spreadsheet

sheet-yes = evet | doğru
sheet-no = hayır | yanlış
sheet-totals = Toplam | Ara toplam | Genel toplam
sheet-formula-errors = #YOK
sheet-date-formats = %d.%m.%Y
sheet-before-noon = ÖÖ
sheet-after-noon = ÖS
sheet-currency-signs = TRY TL
sheet-column-names =
    sku stok kodu | sku ürün kodu | name ürün adı | price fiyat |
    price satış fiyatı | stock stok | stock stok adedi | id müşteri no |
    email e-posta | phone telefon | code kupon kodu | code kod
sheet-opt-outs = abone | pazarlama | bülten | ileti izni | e-posta izni
