{ Textbook play through GuessLib, with the habits of old contest programs. }
uses GuessLib;

var
  Words: array[1..3000] of string[9];
  Gone: array[1..3000] of Boolean;
  Count, Round, I, J: Integer;

function Fits(Tried, Word: string): Boolean;
var
  Number, Position, K: Integer;
begin
  Number := 0;
  Position := 0;
  for K := 1 to Length(Word) do
    if Copy(Tried, K, 1) = Word[K] then Inc(Position);
  for K := 1 to Length(Word) do
    if Pos(Word[K], Tried) > 0 then
    begin
      Delete(Tried, Pos(Word[K], Tried), 1);
      Inc(Number);
    end;
  Fits := (Number = CorrectNumber) and (Position = CorrectPosition);
end;

begin
  Initialize;
  Assign(Input, 'dict.txt');
  Reset(Input);
  ReadLn(Count);
  for I := 1 to Count do ReadLn(Words[I]);
  Close(Input);
  WriteLn('this is no move');
  for Round := 1 to GetRoundNum do
  begin
    StartRound;
    FillChar(Gone, SizeOf(Gone), 0);
    for I := 1 to Count do
      if not Gone[I] and not Correct then
      begin
        Guess(Words[I]);
        for J := I + 1 to Count do Gone[J] := Gone[J] or not Fits(Words[I], Words[J]);
      end;
  end;
  Finish;
  Halt(1);
end.
