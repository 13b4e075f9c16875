// The runtime lays out the one field of an inline array as many times as the attribute says. The
// compiler keeps the elements of a collection expression or a params span in these.
namespace System.Runtime.CompilerServices
{
    sealed class InlineArrayAttribute : Attribute
    {
        public InlineArrayAttribute(int length) { Length = length; }
        public int Length { get; }
    }

    [InlineArray(2)] struct InlineArray2<T> { public T First; }
    [InlineArray(3)] struct InlineArray3<T> { public T First; }
    [InlineArray(4)] struct InlineArray4<T> { public T First; }
    [InlineArray(5)] struct InlineArray5<T> { public T First; }
    [InlineArray(6)] struct InlineArray6<T> { public T First; }
    [InlineArray(7)] struct InlineArray7<T> { public T First; }
    [InlineArray(8)] struct InlineArray8<T> { public T First; }
    [InlineArray(9)] struct InlineArray9<T> { public T First; }
    [InlineArray(10)] struct InlineArray10<T> { public T First; }
    [InlineArray(11)] struct InlineArray11<T> { public T First; }
    [InlineArray(12)] struct InlineArray12<T> { public T First; }
    [InlineArray(13)] struct InlineArray13<T> { public T First; }
    [InlineArray(14)] struct InlineArray14<T> { public T First; }
    [InlineArray(15)] struct InlineArray15<T> { public T First; }
    [InlineArray(16)] struct InlineArray16<T> { public T First; }
}
